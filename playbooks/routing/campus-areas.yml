- name: Close the faculty's ring and join its areas to the backbone
  hosts: "{{ devices | list }}"
  roles: [route_policy, config_blocks]
