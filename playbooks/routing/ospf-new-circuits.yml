- name: Repair OSPF on the new circuits
  hosts: "{{ devices | list }}"
  roles: [config_blocks]
