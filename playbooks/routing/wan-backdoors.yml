- name: Put the private links to use
  hosts: "{{ devices | list }}"
  roles: [config_blocks]
