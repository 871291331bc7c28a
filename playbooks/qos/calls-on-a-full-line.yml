- name: Give voice a priority queue at both ends
  hosts: "{{ devices | list }}"
  roles: [qos]
