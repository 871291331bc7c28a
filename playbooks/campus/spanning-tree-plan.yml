- name: Place the roots, bundle the cross link and set the costs
  hosts: "{{ devices | list }}"
  roles: [switch_ports, config_blocks]
