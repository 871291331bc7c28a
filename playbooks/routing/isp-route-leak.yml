- name: Keep each route to the routers and neighbours that may use it
  hosts: "{{ devices | list }}"
  roles: [route_policy, ospf, bgp]
