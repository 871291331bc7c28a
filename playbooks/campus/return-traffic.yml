- name: Admit only answers and one service to the lab
  hosts: "{{ devices | list }}"
  roles: [config_blocks, acls]
