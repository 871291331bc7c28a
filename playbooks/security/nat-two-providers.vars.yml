devices:
  CORE:
    config_blocks:
      - parents: ip access-list extended 130
        lines:
          - 40 permit ip 10.33.1.0 0.0.0.255 any
          - 50 permit ip any 10.31.0.0 0.0.255.255
          - 60 permit ip any host 10.32.1.10
  EDGE:
    config_blocks:
      - parents: ip access-list extended 110
        lines:
          - 15 deny ip 10.33.1.0 0.0.0.255 172.21.1.0 0.0.0.255
          - 30 permit ip 10.33.1.0 0.0.0.255 any
      - parents: ip access-list extended 101
        lines:
          - 35 permit tcp any host 203.0.113.5 eq 443
      - parents: ip access-list extended 102
        lines:
          - 25 permit udp any eq domain host 198.51.100.2
      - parents: ip access-list extended PUBLIC
        lines:
          - deny ip any 172.21.1.0 0.0.0.255
          - permit ip host 10.32.1.10 any
      - parents: route-map PUBLIC permit 10
        lines:
          - match ip address PUBLIC
      - parents: route-map VIA-A permit 10
        lines:
          - match ip address 110
          - match interface GigabitEthernet0/0
      - parents: route-map VIA-B permit 10
        lines:
          - match ip address 110
          - match interface GigabitEthernet0/1
      - lines:
          - no ip nat inside source list 110 interface GigabitEthernet0/0 overload
    nat:
      inside: [GigabitEthernet0/3]
      outside: [GigabitEthernet0/1]
      overload:
        - {route_map: VIA-A, interface: GigabitEthernet0/0}
        - {route_map: VIA-B, interface: GigabitEthernet0/1}
      static: [{local: 10.32.1.10, global: 203.0.113.5, route_map: PUBLIC}]
