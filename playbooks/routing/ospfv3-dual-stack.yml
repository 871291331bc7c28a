- name: Run OSPFv3 with the costs of IPv4
  hosts: "{{ devices | list }}"
  roles: [config_blocks, ospf]
