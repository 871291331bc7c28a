- name: Fold the new buildings into one faculty area
  hosts: "{{ devices | list }}"
  roles: [config_blocks]
