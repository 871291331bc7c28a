devices:
  ABR1:
    config_blocks:
      - parents: router ospf 1
        lines:
          - no area 2 stub
          - network 10.52.5.0 0.0.0.3 area 2
          - area 2 virtual-link 4.4.4.4
          - area 2 virtual-link 5.5.5.5
  ABR2:
    config_blocks:
      - parents: router ospf 1
        lines:
          - no area 2 stub
          - network 10.52.5.0 0.0.0.3 area 2
          - area 2 virtual-link 3.3.3.3
  SCI:
    config_blocks:
      - parents: router ospf 1
        lines:
          - no area 2 stub
          - area 2 range 10.52.0.0 255.255.0.0
          - area 2 range 10.53.1.0 255.255.255.0 not-advertise
          - area 2 virtual-link 3.3.3.3
  ENG:
    prefix_lists:
      - afi: ipv4
        prefix_lists:
          - name: SMALL
            entries:
              - {sequence: 5, action: permit, prefix: 0.0.0.0/0}
              - {sequence: 10, action: permit, prefix: 10.52.0.0/16, le: 32}
              - {sequence: 15, action: permit, prefix: 10.53.1.0/24}
              - {sequence: 20, action: permit, prefix: 10.56.10.0/24}
              - {sequence: 25, action: permit, prefix: 172.30.1.0/24}
    config_blocks:
      - {parents: router ospf 1, lines: [distribute-list prefix SMALL in, no area 2 stub]}
  ARTS:
    prefix_lists:
      - afi: ipv4
        prefix_lists: [{name: ARCHIVE, entries: [{sequence: 5, action: permit, prefix: 172.30.1.0/24}]}]
    route_maps:
      - route_map: MUSEUM
        entries: [{sequence: 10, action: permit, match: {ip: {address: {prefix_lists: [ARCHIVE]}}}}]
    config_blocks:
      - {parents: router ospf 1, lines: [no area 2 stub, redistribute static subnets route-map MUSEUM]}
      - {parents: interface GigabitEthernet0/1, lines: [ip ospf cost 20]}
