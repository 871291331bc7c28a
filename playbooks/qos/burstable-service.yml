- name: Police the customer's port
  hosts: "{{ devices | list }}"
  roles: [qos]
