- name: Peer with both providers, and prefer the primary
  hosts: "{{ devices | list }}"
  roles: [static_routes, route_policy, bgp]
