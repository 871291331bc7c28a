devices:
  ABR1:
    config_blocks:
      - parents: router ospf 1
        lines:
          - area 6 range 10.52.0.0 255.255.0.0
          - area 6 range 10.53.1.0 255.255.255.0 not-advertise
          - network 10.52.1.0 0.0.0.3 area 6
          - network 10.52.5.0 0.0.0.3 area 6
          - area 6 virtual-link 4.4.4.4
          - no area 2
  ABR2:
    config_blocks:
      - parents: router ospf 1
        lines:
          - area 6 range 10.52.0.0 255.255.0.0
          - area 6 range 10.53.1.0 255.255.255.0 not-advertise
          - network 10.52.4.0 0.0.0.3 area 6
          - network 10.52.5.0 0.0.0.3 area 6
          - area 6 virtual-link 3.3.3.3
          - no area 2
  SCI:
    config_blocks:
      - {parents: router ospf 1, lines: [network 10.52.0.0 0.0.255.255 area 6, no area 2]}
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
      - {parents: router ospf 1, lines: [distribute-list prefix SMALL in, network 10.52.0.0 0.0.255.255 area 6, no area 2]}
  ARTS:
    prefix_lists:
      - afi: ipv4
        prefix_lists: [{name: ARCHIVE, entries: [{sequence: 5, action: permit, prefix: 172.30.1.0/24}]}]
    route_maps:
      - route_map: MUSEUM
        entries: [{sequence: 10, action: permit, match: {ip: {address: {prefix_lists: [ARCHIVE]}}}}]
    config_blocks:
      - parents: router ospf 1
        lines:
          - network 10.52.0.0 0.0.255.255 area 6
          - network 10.53.1.0 0.0.0.255 area 6
          - no area 2
          - redistribute static subnets route-map MUSEUM
      - {parents: interface GigabitEthernet0/1, lines: [ip ospf cost 20]}
