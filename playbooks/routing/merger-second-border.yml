- name: Add a second border without feeding routes back
  hosts: "{{ devices | list }}"
  roles: [config_blocks]
