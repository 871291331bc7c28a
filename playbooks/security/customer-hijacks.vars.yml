devices:
  PE1:
    as_path_lists: &foreign_origin ["2 deny _65202$", "2 permit .*"]
    prefix_lists: &sold
      - afi: ipv4
        prefix_lists:
          - name: AS-ACME
            entries:
              - {sequence: 5, action: deny, prefix: 198.18.20.0/24}
              - {sequence: 6, action: deny, prefix: 198.18.20.0/23}
              - {sequence: 7, action: deny, prefix: 198.18.20.0/22}
    route_maps:
      - &check_origin
        route_map: CUSTOMER-IN
        entries:
          - {sequence: 5, action: deny, match: {ip: {address: {prefix_lists: [AS-BOLT]}}, as_path: {acls: [2]}}}
    static_routes:
      - address_families:
          - afi: ipv4
            routes: [&discard {dest: 198.18.20.0/24, next_hops: [{interface: Null0, distance_metric: 250, tag: 20}]}]
    acls: &sources
      - afi: ipv4
        acls:
          - name: "110"
            acl_type: extended
            aces:
              - sequence: 10
                grant: deny
                protocol: ip
                source: {address: 198.18.20.0, wildcard_bits: 0.0.0.255}
                destination: {any: true}
              - sequence: 20
                grant: permit
                protocol: ip
                source: {address: 198.18.16.0, wildcard_bits: 0.0.7.255}
                destination: {any: true}
              - sequence: 30
                grant: permit
                protocol: ip
                source: {address: 198.18.32.0, wildcard_bits: 0.0.3.255}
                destination: {any: true}
              - sequence: 40
                grant: deny
                protocol: ip
                source: {address: 172.20.16.0, wildcard_bits: 0.0.5.255}
                destination: {any: true}
              - sequence: 50
                grant: permit
                protocol: ip
                source: {address: 172.20.17.0, wildcard_bits: 0.0.42.255}
                destination: {any: true}
              - sequence: 60
                grant: deny
                protocol: ip
                source: {address: 172.20.2.0, wildcard_bits: 0.0.52.255}
                destination: {any: true}
              - sequence: 70
                grant: permit
                protocol: ip
                source: {address: 172.20.10.0, wildcard_bits: 0.0.49.255}
                destination: {any: true}
              - sequence: 80
                grant: deny
                protocol: ip
                source: {address: 172.20.12.0, wildcard_bits: 0.0.49.255}
                destination: {any: true}
              - sequence: 90
                grant: permit
                protocol: ip
                source: {address: 172.20.32.0, wildcard_bits: 0.0.30.255}
                destination: {any: true}
              - sequence: 100
                grant: permit
                protocol: ip
                source: {address: 172.20.4.0, wildcard_bits: 0.0.27.255}
                destination: {any: true}
    config_blocks: &source_check
      - parents: interface GigabitEthernet0/1
        lines: [ip verify unicast source reachable-via rx 110]
  PE2:
    as_path_lists: *foreign_origin
    prefix_lists: *sold
    route_maps:
      - *check_origin
      - route_map: OWN
        entries:
          - {sequence: 4, action: deny, match: {tag: {value: ["20"]}}}
          - sequence: 5
            action: permit
            match: {tag: {value: ["32"]}}
            set: {local_preference: 300, community: {no_export: true}}
    static_routes:
      - address_families:
          - afi: ipv4
            routes:
              - *discard
              # The next hop resolves only while the customer announces its whole block on its own circuit.
              - {dest: 198.18.32.0/24, next_hops: &circuit [{forward_router_address: 198.18.35.1, tag: 32}]}
              - {dest: 198.18.33.0/24, next_hops: *circuit}
    acls: *sources
    config_blocks: *source_check
  PE3:
    as_path_lists: ["3 permit ^65100_(.*_)?65203$"]
    route_maps:
      - route_map: EXTERNAL-IN
        entries:
          - sequence: 5
            action: permit
            match: {ip: {address: {prefix_lists: [AS-CEDAR]}}, as_path: {acls: [3]}}
            set: {community: {none: true}}
