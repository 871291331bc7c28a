- name: Set each service's path length towards each provider and its upstreams
  hosts: "{{ devices | list }}"
  roles: [route_policy]
