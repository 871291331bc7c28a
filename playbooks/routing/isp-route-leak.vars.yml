devices:
  RR:
    config_blocks:
      - parents: router bgp 65040
        lines:
          - neighbor 10.31.255.3 send-community
  IX1:
    config_blocks:
      - parents: router bgp 65040
        lines:
          - neighbor 10.31.255.1 send-community
  PE1:
    config_blocks:
      - lines:
          - no ip prefix-list ALDER seq 5
          - ip prefix-list ALDER seq 10 permit 172.25.0.0/16 le 24
      - parents: route-map CUSTOMER-IN permit 10
        lines:
          - no set community
          - set community 65040:100 additive
  PE2:
    config_blocks:
      - lines:
          - no route-map CUSTOMER-IN permit 20
      - parents: route-map CUSTOMER-IN permit 10
        lines:
          - set local-preference 200
