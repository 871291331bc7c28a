devices:
  CORE:
    vlans: [{vlan_id: 340, name: CAMERAS}]
    switch_ports:
      - {name: GigabitEthernet0/1, trunk: {allowed_vlans: ["340"]}}
      - {name: GigabitEthernet0/5, access: {vlan: 340}}
    config_blocks:
      - {parents: interface GigabitEthernet0/5, lines: [no shutdown]}
      - {parents: interface Vlan340, lines: [ip address 10.20.30.1 255.255.255.0, no shutdown]}
  EAST:
    vlans: [{vlan_id: 340, name: CAMERAS}]
    switch_ports:
      - {name: GigabitEthernet0/1, trunk: {allowed_vlans: ["340"]}}
      - {name: GigabitEthernet0/2, trunk: {allowed_vlans: ["340"]}}
  YARD:
    vlans: [{vlan_id: 340, name: CAMERAS}]
    switch_ports:
      - {name: GigabitEthernet0/1, trunk: {allowed_vlans: ["340"]}}
      - {name: GigabitEthernet0/3, access: {vlan: 340}}
    config_blocks:
      - {parents: interface GigabitEthernet0/3, lines: [no shutdown]}
