devices:
  DC1:
    ospf_interfaces:
      - {name: GigabitEthernet0/0, address_family: [{afi: ipv4, cost: {interface_cost: 248}}]}
      - {name: GigabitEthernet0/2, address_family: [{afi: ipv4, cost: {interface_cost: 352}}]}
  DC2:
    ospf_interfaces:
      - {name: GigabitEthernet0/0, address_family: [{afi: ipv4, cost: {interface_cost: 285}}]}
      - {name: GigabitEthernet0/1, address_family: [{afi: ipv4, cost: {interface_cost: 83}}]}
      - {name: GigabitEthernet0/2, address_family: [{afi: ipv4, cost: {interface_cost: 114}}]}
  MAIN:
    ospf_interfaces:
      - {name: GigabitEthernet0/1, address_family: [{afi: ipv4, cost: {interface_cost: 9}}]}
  WEST:
    ospf_interfaces:
      - {name: GigabitEthernet0/2, address_family: [{afi: ipv4, cost: {interface_cost: 24}}]}
      - {name: GigabitEthernet0/3, address_family: [{afi: ipv4, cost: {interface_cost: 12}}]}
  CLINIC:
    ospf_interfaces:
      - {name: GigabitEthernet0/0, address_family: [{afi: ipv4, cost: {interface_cost: 26}}]}
      - {name: GigabitEthernet0/3, address_family: [{afi: ipv4, cost: {interface_cost: 47}}]}
  LAB:
    ospf_interfaces:
      - {name: GigabitEthernet0/0, address_family: [{afi: ipv4, cost: {interface_cost: 19}}]}
      - {name: GigabitEthernet0/1, address_family: [{afi: ipv4, cost: {interface_cost: 8}}]}
      - {name: GigabitEthernet0/2, address_family: [{afi: ipv4, cost: {interface_cost: 7}}]}
  PHARM:
    ospf_interfaces:
      - {name: GigabitEthernet0/1, address_family: [{afi: ipv4, cost: {interface_cost: 15}}]}
      - {name: GigabitEthernet0/2, address_family: [{afi: ipv4, cost: {interface_cost: 4}}]}
  XRAY:
    ospf_interfaces:
      - {name: GigabitEthernet0/0, address_family: [{afi: ipv4, cost: {interface_cost: 36}}]}
      - {name: GigabitEthernet0/1, address_family: [{afi: ipv4, cost: {interface_cost: 100}}]}
      - {name: GigabitEthernet0/2, address_family: [{afi: ipv4, cost: {interface_cost: 57}}]}
