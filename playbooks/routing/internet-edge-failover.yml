- name: Announce each site while it is reachable, and follow the main provider's health
  hosts: "{{ devices | list }}"
  roles: [route_policy, acls, static_routes, ospf, bgp, config_blocks]
