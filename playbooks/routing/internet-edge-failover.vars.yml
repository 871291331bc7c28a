devices:
  EDGE1:
    prefix_lists:
      - afi: ipv4
        prefix_lists:
          - {name: OURS, entries: [{sequence: 20, action: permit, prefix: 198.18.8.0/23, ge: 24, le: 24}]}
          - {name: BACKBONE, entries: [{sequence: 10, action: permit, prefix: 198.19.64.0/20}]}
          - {name: MAIN-BLOCK, entries: [{sequence: 10, action: permit, prefix: 198.19.16.0/20}]}
    route_maps:
      - route_map: MAIN-ALIVE
        entries: [{sequence: 10, action: permit, match: {ip: {address: {prefix_lists: [BACKBONE]}}}}]
      - route_map: TO-OSPF
        entries: [{sequence: 10, action: permit, match: {ip: {address: {prefix_lists: [MAIN-BLOCK]}}}}]
    acls:
      - afi: ipv4
        acls:
          - name: OUTSIDE-IN
            acl_type: extended
            aces:
              - sequence: 5
                grant: permit
                protocol: ip
                source: {address: 198.18.9.0, wildcard_bits: 0.0.0.255}
                destination: {address: 198.18.8.0, wildcard_bits: 0.0.0.255}
    ospf:
      processes: [{process_id: 1, default_information: {originate: true, metric: 10, route_map: MAIN-ALIVE}}]
    bgp:
      as_number: "65050"
      networks:
        - {address: 198.18.8.0, netmask: 255.255.255.128}
        - {address: 198.18.9.0, netmask: 255.255.255.128}
      aggregate_addresses:
        - {address: 198.18.8.0, netmask: 255.255.255.0, summary_only: true}
        - {address: 198.18.9.0, netmask: 255.255.255.0, summary_only: true}
    config_blocks:
      - parents: router bgp 65050
        lines: [no network 198.18.8.0 mask 255.255.254.0]
      - lines: [no ip route 198.18.8.0 255.255.254.0 Null0]
      - parents: router ospf 1
        lines: [redistribute bgp 65050 subnets route-map TO-OSPF]
  EDGE2:
    prefix_lists:
      - afi: ipv4
        prefix_lists: [{name: WITH-SITES, entries: [{sequence: 10, action: permit, prefix: 198.18.8.0/23, le: 24}]}]
    acls:
      - afi: ipv4
        acls:
          - name: STANDBY-IN
            acl_type: extended
            aces:
              - sequence: 10
                grant: permit
                protocol: ip
                source: {address: 198.18.8.0, wildcard_bits: 0.0.0.255}
                destination: {address: 198.18.9.0, wildcard_bits: 0.0.0.255}
              - sequence: 20
                grant: deny
                protocol: ip
                source: {address: 198.18.8.0, wildcard_bits: 0.0.1.255}
                destination: {any: true}
              - sequence: 30
                grant: deny
                protocol: ip
                source: {address: 10.0.0.0, wildcard_bits: 0.255.255.255}
                destination: {any: true}
              - {sequence: 40, grant: permit, protocol: ip, source: {any: true}, destination: {any: true}}
    acl_interfaces:
      - {name: GigabitEthernet0/1, access_groups: [{afi: ipv4, acls: [{name: STANDBY-IN, direction: in}]}]}
    static_routes:
      - address_families:
          - afi: ipv4
            routes: [{dest: 198.18.8.0/24, next_hops: [{forward_router_address: 100.64.2.1, distance_metric: 250}]}]
    bgp_families:
      as_number: "65050"
      address_family:
        - afi: ipv4
          neighbors:
            - {neighbor_address: 100.64.2.1, weight: 100}
            - {neighbor_address: 100.64.3.1, prefix_lists: [{name: WITH-SITES, out: true}]}
            - {neighbor_address: 10.41.9.1, prefix_lists: [{name: OURS, out: true}]}
