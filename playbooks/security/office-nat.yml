- name: Translate the office and publish the shop
  hosts: "{{ devices | list }}"
  roles: [acls, nat]
