- name: Address and route IPv6 at the branch
  hosts: "{{ devices | list }}"
  roles: [addresses, static_routes, config_blocks]
