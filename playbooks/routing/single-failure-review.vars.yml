devices:
  DC:
    config_blocks:
      - parents: interface GigabitEthernet0/1
        lines:
          - no ip ospf message-digest-key 2
          - ip ospf message-digest-key 1 md5 Harbour7
  WAN1:
    config_blocks:
      - parents: router ospf 1
        lines:
          - network 10.15.6.0 0.0.0.3 area 0
  WAN2:
    config_blocks:
      - parents: ip access-list extended SITES-IN
        lines:
          - 55 permit tcp 10.18.0.0 0.0.255.255 10.16.1.0 0.0.0.255 eq 2575
      - parents: router ospf 1
        lines:
          - network 10.15.7.0 0.0.0.3 area 0
  PHARM:
    config_blocks:
      - parents: router ospf 1
        lines:
          - network 10.0.0.0 0.255.255.255 area 0
