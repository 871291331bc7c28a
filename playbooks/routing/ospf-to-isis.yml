- name: Replace OSPF with IS-IS on the same paths
  hosts: "{{ devices | list }}"
  roles: [isis, config_blocks]
