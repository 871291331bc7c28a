- name: Authenticate OSPF and BGP
  hosts: "{{ devices | list }}"
  roles: [config_blocks]
