- name: Filter the IPv6 uplink
  hosts: "{{ devices | list }}"
  roles: [config_blocks]
