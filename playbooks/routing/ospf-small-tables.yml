- name: Make area 7 totally stubby and summarise it
  hosts: "{{ devices | list }}"
  roles: [ospf, config_blocks]
