- name: Give each line one hub, and queue there
  hosts: "{{ devices | list }}"
  roles: [config_blocks, qos]
