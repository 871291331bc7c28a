- name: Join the branches by GRE, with OSPF inside
  hosts: "{{ devices | list }}"
  roles: [acls, route_policy, config_blocks]
