- name: Give the guests a VRF from their VLAN to the broadband line
  hosts: "{{ devices | list }}"
  roles: [switch_ports, config_blocks, addresses]
