- name: Make the backup paths work
  hosts: "{{ devices | list }}"
  roles: [ospf, config_blocks]
