- name: Exchange the agreed routes at both borders
  hosts: "{{ devices | list }}"
  roles: [route_policy, bgp, config_blocks]
