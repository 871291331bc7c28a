- name: Repair the floor's VLANs, trunks and port channel
  hosts: "{{ devices | list }}"
  roles: [switch_ports, config_blocks]
