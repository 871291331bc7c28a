- name: Share the floor's gateways between two routers
  hosts: "{{ devices | list }}"
  roles: [ospf, config_blocks]
