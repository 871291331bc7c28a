- name: Bring the edges back to the published policy
  hosts: "{{ devices | list }}"
  roles: [config_blocks]
