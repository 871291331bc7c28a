- name: Filter the user LAN at its edge
  hosts: "{{ devices | list }}"
  roles: [acls]
