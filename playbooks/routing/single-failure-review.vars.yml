devices:
  DC1:
    ospf_interfaces:
      - {name: GigabitEthernet0/0, address_family: [{afi: ipv4, cost: {interface_cost: 89}}]}
      - {name: GigabitEthernet0/1, address_family: [{afi: ipv4, cost: {interface_cost: 32}}]}
      - {name: GigabitEthernet0/2, address_family: [{afi: ipv4, cost: {interface_cost: 28}}]}
  DC2:
    ospf_interfaces:
      - {name: GigabitEthernet0/0, address_family: [{afi: ipv4, cost: {interface_cost: 9}}]}
      - {name: GigabitEthernet0/1, address_family: [{afi: ipv4, cost: {interface_cost: 20}}]}
      - {name: GigabitEthernet0/2, address_family: [{afi: ipv4, cost: {interface_cost: 79}}]}
  MAIN:
    ospf_interfaces:
      - {name: GigabitEthernet0/0, address_family: [{afi: ipv4, cost: {interface_cost: 21}}]}
      - {name: GigabitEthernet0/2, address_family: [{afi: ipv4, cost: {interface_cost: 51}}]}
      - {name: GigabitEthernet0/3, address_family: [{afi: ipv4, cost: {interface_cost: 20}}]}
  WEST:
    ospf_interfaces:
      - {name: GigabitEthernet0/1, address_family: [{afi: ipv4, cost: {interface_cost: 89}}]}
      - {name: GigabitEthernet0/2, address_family: [{afi: ipv4, cost: {interface_cost: 84}}]}
      - {name: GigabitEthernet0/3, address_family: [{afi: ipv4, cost: {interface_cost: 11}}]}
  CLINIC:
    ospf_interfaces:
      - {name: GigabitEthernet0/1, address_family: [{afi: ipv4, cost: {interface_cost: 23}}]}
      - {name: GigabitEthernet0/2, address_family: [{afi: ipv4, cost: {interface_cost: 75}}]}
      - {name: GigabitEthernet0/3, address_family: [{afi: ipv4, cost: {interface_cost: 93}}]}
  LAB:
    ospf_interfaces:
      - {name: GigabitEthernet0/0, address_family: [{afi: ipv4, cost: {interface_cost: 70}}]}
  PHARM:
    ospf_interfaces:
      - {name: GigabitEthernet0/0, address_family: [{afi: ipv4, cost: {interface_cost: 93}}]}
  XRAY:
    ospf_interfaces:
      - {name: GigabitEthernet0/0, address_family: [{afi: ipv4, cost: {interface_cost: 56}}]}
      - {name: GigabitEthernet0/1, address_family: [{afi: ipv4, cost: {interface_cost: 54}}]}
      - {name: GigabitEthernet0/2, address_family: [{afi: ipv4, cost: {interface_cost: 96}}]}
