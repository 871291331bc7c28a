- name: Signal the black hole and filter the edges
  hosts: "{{ devices | list }}"
  roles: [config_blocks]
