- name: Hold each neighbour to its own routes and sources
  hosts: "{{ devices | list }}"
  roles: [route_policy, static_routes, acls, config_blocks]
