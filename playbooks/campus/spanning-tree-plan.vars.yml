devices:
  DIST1:
    config_blocks:
      - lines: [spanning-tree vlan 10 priority 4096, spanning-tree vlan 20 priority 8192]
      - {parents: interface GigabitEthernet0/1, lines: [channel-group 1 mode active]}
      - {parents: interface GigabitEthernet0/2, lines: [channel-group 1 mode active]}
  DIST2:
    switch_ports:
      - {name: GigabitEthernet0/4, trunk: {allowed_vlans: ["10"]}}
    config_blocks:
      - lines: [spanning-tree vlan 20 priority 4096, spanning-tree vlan 10 priority 8192]
      - {parents: interface GigabitEthernet0/1, lines: [channel-group 1 mode active]}
      - {parents: interface GigabitEthernet0/2, lines: [channel-group 1 mode active]}
  HALL:
    config_blocks:
      - {parents: interface GigabitEthernet0/2, lines: [no spanning-tree vlan 20 cost]}
  SHED:
    config_blocks:
      - {parents: interface GigabitEthernet0/2, lines: [spanning-tree cost 100]}
