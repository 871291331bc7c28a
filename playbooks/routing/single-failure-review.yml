- name: Set the link costs that keep the rules
  hosts: "{{ devices | list }}"
  roles: [ospf]
