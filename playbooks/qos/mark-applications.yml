- name: Mark applications at the user port
  hosts: "{{ devices | list }}"
  roles: [qos]
