- name: Move applications between classes, and size the queues
  hosts: "{{ devices | list }}"
  roles: [qos]
