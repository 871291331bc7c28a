devices:
  STORE:
    config_blocks:
      - parents: router rip
        lines:
          - no passive-interface GigabitEthernet0/0
  B1:
    config_blocks:
      - lines:
          - ip prefix-list NEAR permit 172.24.10.0/24
      - parents: route-map TO-OSPF permit 15
        lines:
          - match ip address prefix-list NEAR
          - set metric 10
      - parents: ip access-list standard WORKS
        lines:
          - permit 172.24.0.0 0.0.255.255
      - lines:
          - ip prefix-list PRIVATE permit 172.24.0.0/16 le 32
      - parents: router rip
        lines:
          - distance 100 0.0.0.0 255.255.255.255 WORKS
  B2:
    config_blocks:
      - lines:
          - ip prefix-list NEAR permit 172.24.30.0/24
      - parents: route-map TO-OSPF permit 15
        lines:
          - match ip address prefix-list NEAR
          - set metric 10
      - parents: ip access-list standard WORKS
        lines:
          - permit 172.24.0.0 0.0.255.255
      - lines:
          - ip prefix-list PRIVATE permit 10.22.9.0/24
          - ip prefix-list PRIVATE permit 172.24.0.0/16 le 32
          - ip prefix-list CONTROL permit 172.24.21.0/24
      - parents: route-map TO-RIP deny 10
        lines:
          - match ip address prefix-list PRIVATE
      - lines:
          - route-map TO-RIP permit 20
      - parents: route-map TO-OSPF deny 10
        lines:
          - match ip address prefix-list CONTROL
      - lines:
          - route-map TO-OSPF permit 20
      - parents: router ospf 1
        lines:
          - redistribute rip subnets route-map TO-OSPF
      - parents: router rip
        lines:
          - version 2
          - network 172.24.0.0
          - no auto-summary
          - distance 100 0.0.0.0 255.255.255.255 WORKS
          - redistribute ospf 1 metric 1 route-map TO-RIP
