devices:
  WAN1:
    ospf_interfaces:
      - {name: GigabitEthernet0/2, address_family: [{afi: ipv4, cost: {interface_cost: 1010}}]}
    config_blocks:
      - lines:
          - no ip route 10.19.1.0 255.255.255.0 10.14.1.2
          - ip route 10.19.1.0 255.255.255.0 GigabitEthernet0/3 10.14.1.2
      - parents: ip access-list extended FROM-CLINIC
        lines:
          - permit tcp 10.20.1.0 0.0.0.255 10.16.1.0 0.0.0.255 eq 443
          - permit tcp 10.20.1.0 0.0.0.255 10.16.1.0 0.0.0.255 eq 2575
          - permit tcp 10.16.1.0 0.0.0.255 10.19.1.0 0.0.0.255 established
          - permit tcp 10.20.1.0 0.0.0.255 eq 2575 10.19.1.0 0.0.0.255 established
  WAN2:
    ospf_interfaces:
      - {name: GigabitEthernet0/1, address_family: [{afi: ipv4, cost: {interface_cost: 490}}]}
    config_blocks:
      - lines:
          - no ip route 10.20.1.0 255.255.255.0 10.14.3.2
          - ip route 10.20.1.0 255.255.255.0 GigabitEthernet0/4 10.14.3.2
      - parents: ip access-list extended FROM-CLINIC
        lines:
          - permit tcp 10.19.1.0 0.0.0.255 10.16.1.0 0.0.0.255 eq 443
          - permit tcp 10.19.1.0 0.0.0.255 10.16.1.0 0.0.0.255 eq 2575
          - permit tcp 10.16.1.0 0.0.0.255 10.20.1.0 0.0.0.255 established
          - permit tcp 10.19.1.0 0.0.0.255 10.20.1.0 0.0.0.255 eq 2575
  CORE1:
    ospf_interfaces:
      - {name: GigabitEthernet0/1, address_family: [{afi: ipv4, cost: {interface_cost: 2000}}]}
  CORE2:
    ospf_interfaces:
      - {name: GigabitEthernet0/1, address_family: [{afi: ipv4, cost: {interface_cost: 2000}}]}
