devices:
  EDGE1:
    config_blocks:
      - lines:
          - ip prefix-list VICTIM permit 203.0.113.66/32
      - parents: route-map EXPORT permit 5
        lines:
          - match ip address prefix-list VICTIM
          - set community 65101:666
      - parents: ip access-list extended OUTSIDE-IN
        lines:
          - 5 deny ip 192.0.2.64 0.0.0.63 any
      - lines:
          - ip prefix-list OURS permit 203.0.113.66/32
  EDGE2:
    config_blocks:
      - lines:
          - ip prefix-list VICTIM permit 203.0.113.66/32
      - parents: route-map EXPORT permit 5
        lines:
          - match ip address prefix-list VICTIM
          - set community 65102:911
      - parents: ip access-list extended OUTSIDE-IN
        lines:
          - 5 deny ip 192.0.2.64 0.0.0.63 any
      - parents: ip access-list extended PEER-IN
        lines:
          - 5 deny ip 192.0.2.64 0.0.0.63 any
          - 10 deny ip any host 203.0.113.66
          - 20 permit ip any any
      - parents: interface GigabitEthernet0/3
        lines:
          - ip access-group PEER-IN in
      - parents: router bgp 65040
        lines:
          - neighbor 100.64.2.1 send-community
          - neighbor 100.64.3.1 prefix-list OURS out
  CORE:
    config_blocks:
      - lines:
          - ip route 203.0.113.66 255.255.255.255 GigabitEthernet0/2
      - parents: router bgp 65040
        lines:
          - network 203.0.113.66 mask 255.255.255.255
