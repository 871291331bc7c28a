devices:
  EDGE:
    static_routes:
      - address_families:
          - {afi: ipv4, routes: [{dest: 192.0.2.0/24, next_hops: [{interface: Null0}]}]}
    prefix_lists:
      - afi: ipv4
        prefix_lists: [{name: OURS, entries: [{sequence: 5, action: permit, prefix: 192.0.2.0/24}]}]
    route_maps:
      - route_map: PRIMARY-IN
        entries: [{sequence: 10, action: permit, set: {local_preference: 200}}]
      - route_map: PRIMARY-OUT
        entries: [{sequence: 10, action: permit, match: {ip: {address: {prefix_lists: [OURS]}}}}]
      - route_map: STANDBY-OUT
        entries:
          - sequence: 10
            action: permit
            match: {ip: {address: {prefix_lists: [OURS]}}}
            set: {as_path: {prepend: {as_number: ["65010", "65010", "65010"]}}}
    bgp:
      as_number: "65010"
      networks: [{address: 192.0.2.0, netmask: 255.255.255.0}]
      neighbors:
        - neighbor_address: 100.64.1.1
          remote_as: "65100"
          route_maps: [{name: PRIMARY-IN, in: true}, {name: PRIMARY-OUT, out: true}]
        - neighbor_address: 100.64.2.1
          remote_as: "65200"
          route_maps: [{name: STANDBY-OUT, out: true}]
