- name: Insert three entries into the live list
  hosts: "{{ devices | list }}"
  roles: [acls]
