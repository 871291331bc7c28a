devices:
  ABR1:
    config_blocks:
      - parents: router ospf 1
        lines:
          - no area 2 stub
          - no area 2 range 10.52.0.0 255.255.0.0
  ABR2:
    config_blocks:
      - parents: router ospf 1
        lines:
          - no area 2 stub
          - no area 2 range 10.52.0.0 255.255.0.0
      - lines:
          - ip prefix-list FACULTY seq 10 permit 10.52.0.0/16 le 24
          - ip prefix-list FACULTY seq 15 permit 10.56.0.0/16 le 24
  ARTS:
    config_blocks:
      - lines:
          - ip prefix-list ARCHIVE permit 172.30.1.0/24
      - parents: route-map MUSEUM permit 10
        lines:
          - match ip address prefix-list ARCHIVE
      - parents: router ospf 1
        lines:
          - no area 2 stub
          - redistribute static subnets route-map MUSEUM
  SCI:
    config_blocks:
      - parents: router ospf 1
        lines:
          - no area 2 stub
          - no network 10.56.0.0 0.0.255.255 area 6
          - network 10.56.0.0 0.0.255.255 area 2
  OBS:
    config_blocks:
      - parents: router ospf 1
        lines:
          - no network 10.56.0.0 0.0.255.255 area 6
          - network 10.56.0.0 0.0.255.255 area 2
