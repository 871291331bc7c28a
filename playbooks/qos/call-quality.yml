- name: Police each allowance, and fit them into the carrier's classes
  hosts: "{{ devices | list }}"
  roles: [qos]
