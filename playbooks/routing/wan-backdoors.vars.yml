devices:
  NORTH:
    config_blocks:
      - lines:
          - ip route 10.62.1.0 255.255.255.0 10.61.2.1
          - ip route 10.64.0.0 255.255.0.0 10.61.3.2
      - parents: router ospf 1
        lines:
          - network 10.61.2.0 0.0.0.3 area 0
          - network 10.63.0.0 0.0.255.255 area 0
      - parents: router bgp 65060
        lines:
          - network 10.64.0.0 mask 255.255.0.0
  HQ:
    config_blocks:
      - lines:
          - ip route 10.63.0.0 255.255.0.0 10.61.1.1
      - parents: router bgp 65060
        lines:
          - network 10.63.0.0 mask 255.255.0.0
  SOUTH:
    config_blocks:
      - lines:
          - no ip route 10.63.1.0 255.255.255.0 10.61.3.1 250
          - ip route 0.0.0.0 0.0.0.0 10.61.3.1
