border:
  prefix_lists:
    - afi: ipv4
      prefix_lists: [{name: ORDER_SYSTEM, entries: [{sequence: 5, action: permit, prefix: 172.22.5.0/24}]}]
  route_maps:
    - route_map: FROM-PARTNER
      entries: [{sequence: 10, action: permit, match: {ip: {address: {prefix_lists: [ORDER_SYSTEM]}}}}]
  bgp:
    as_number: "65030"
    networks:
      - {address: 10.12.1.0, netmask: 255.255.255.0}
      - {address: 10.12.2.0, netmask: 255.255.255.0}
  config_blocks:
    - {parents: router ospf 1, lines: [redistribute bgp 65030 subnets route-map FROM-PARTNER]}
devices:
  WEST: "{{ border }}"
  EAST: "{{ border }}"
