- name: Run BGP over the private links, and rank the paths
  hosts: "{{ devices | list }}"
  roles: [route_policy, config_blocks, bgp]
