- name: Lend the depot's addresses from head office
  hosts: "{{ devices | list }}"
  roles: [config_blocks]
