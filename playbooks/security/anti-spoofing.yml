- name: Check source addresses on every outside link
  hosts: "{{ devices | list }}"
  roles: [config_blocks]
