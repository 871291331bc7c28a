- name: Shape each site to its committed rate
  hosts: "{{ devices | list }}"
  roles: [qos]
