backbone: [{afi: ipv6, process: {id: 1, area_id: "0"}}]
dearer: [{afi: ipv6, process: {id: 1, area_id: "0"}, cost: {interface_cost: 30}}]
devices:
  EDGE:
    ospf_interfaces:
      - {name: GigabitEthernet0/0, address_family: "{{ backbone }}"}
      - {name: GigabitEthernet0/1, address_family: "{{ backbone }}"}
    config_blocks:
      - {parents: ipv6 router ospf 1, lines: [default-information originate]}
  AGG1:
    ospf_interfaces:
      - {name: GigabitEthernet0/0, address_family: "{{ backbone }}"}
      - {name: GigabitEthernet0/1, address_family: "{{ dearer }}"}
  AGG2:
    ospf_interfaces:
      - {name: GigabitEthernet0/0, address_family: "{{ backbone }}"}
      - {name: GigabitEthernet0/1, address_family: "{{ backbone }}"}
    config_blocks:
      - lines: [ipv6 unicast-routing]
  LAB:
    ospf_interfaces:
      - {name: GigabitEthernet0/0, address_family: "{{ dearer }}"}
      - {name: GigabitEthernet0/1, address_family: "{{ backbone }}"}
      - {name: GigabitEthernet0/2, address_family: "{{ backbone }}"}
