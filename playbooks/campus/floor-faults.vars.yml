devices:
  DIST:
    switch_ports:
      - {name: Port-channel1, trunk: {allowed_vlans: ["30"]}}
    config_blocks:
      - {parents: interface GigabitEthernet0/2, lines: [channel-group 1 mode active]}
  NORTH:
    vlans: [{vlan_id: 30, name: PRINTERS}]
    switch_ports:
      - {name: GigabitEthernet0/5, access: {vlan: 10}}
  SOUTH:
    switch_ports:
      - {name: GigabitEthernet0/1, trunk: {native_vlan: 999}}
