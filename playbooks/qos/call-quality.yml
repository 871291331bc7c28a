- name: Carry voice from end to end
  hosts: "{{ devices | list }}"
  roles: [qos]
