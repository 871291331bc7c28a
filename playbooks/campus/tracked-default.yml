- name: Let the default route follow pings to a beacon
  hosts: "{{ devices | list }}"
  roles: [config_blocks]
