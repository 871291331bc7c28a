devices:
  BRANCH:
    addresses:
      - {name: GigabitEthernet0/0, ipv6: [{address: "2001:db8:a:1::2/64"}]}
      - {name: GigabitEthernet0/1, ipv6: [{address: "2001:db8:b:7::1/64"}]}
    static_routes:
      - address_families:
          - {afi: ipv6, routes: [{dest: "::/0", next_hops: [{forward_router_address: "2001:db8:a:1::1"}]}]}
    config_blocks:
      - lines: [ipv6 unicast-routing]
  CORE:
    static_routes:
      - address_families:
          - afi: ipv6
            routes: [{dest: "2001:db8:b:7::/64", next_hops: [{forward_router_address: "2001:db8:a:1::2"}]}]
