- name: Add a second border that mends splits on either side
  hosts: "{{ devices | list }}"
  roles: [acls, route_policy, config_blocks, rip]
