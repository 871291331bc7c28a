- name: Carry a new VLAN to the cameras
  hosts: "{{ devices | list }}"
  roles: [switch_ports, config_blocks]
