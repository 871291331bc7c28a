- name: Filter each customer's routes
  hosts: "{{ devices | list }}"
  roles: [config_blocks]
