- name: Shape and queue for each site
  hosts: "{{ devices | list }}"
  roles: [qos]
