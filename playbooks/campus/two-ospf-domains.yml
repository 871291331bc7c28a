- name: Redistribute the agreed routes at two borders
  hosts: "{{ devices | list }}"
  roles: [route_policy, config_blocks]
