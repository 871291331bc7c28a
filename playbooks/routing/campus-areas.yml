- name: Close the faculty's ring in the observatory's area
  hosts: "{{ devices | list }}"
  roles: [route_policy, config_blocks]
