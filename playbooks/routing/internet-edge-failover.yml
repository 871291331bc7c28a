- name: Make the standby provider a working standby
  hosts: "{{ devices | list }}"
  roles: [config_blocks]
