devices:
  EAST:
    config_blocks:
      - {parents: interface GigabitEthernet0/0, lines: [ip ospf hello-interval 2, no ip mtu]}
  WEST:
    config_blocks:
      - {parents: router ospf 1, lines: [no passive-interface GigabitEthernet0/0]}
      - {parents: interface GigabitEthernet0/0, lines: [ip ospf network point-to-point]}
  DEPOT:
    config_blocks:
      - {parents: interface GigabitEthernet0/0, lines: [ip ospf 1 area 0, no bandwidth]}
