# ios_route_maps leaves out an empty clause, so the catch-all ones have a description.
devices:
  HQ:
    as_path_lists: ["1 permit ^65062_", "2 permit _65062_65063$"]
    route_maps:
      - route_map: WAN-OUT
        entries:
          - {sequence: 10, action: permit, match: {as_path: {acls: [1]}}, set: {community: {number: "65100:50"}}}
          - {sequence: 20, action: permit, description: Everything else}
      - route_map: TO-OSPF
        entries:
          - {sequence: 10, action: deny, match: {as_path: {acls: [1, 2]}}}
          - {sequence: 20, action: permit, description: Everything else}
    config_blocks:
      - parents: router ospf 1
        lines: [redistribute bgp 65061 metric 100 subnets route-map TO-OSPF]
    bgp:
      as_number: "65061"
      neighbors:
        - {neighbor_address: 10.61.2.2, remote_as: "65062", ebgp_multihop: {enable: true, hop_count: 2}}
        - {neighbor_address: 100.64.11.1, send_community: {set: true}, route_maps: [{name: WAN-OUT, out: true}]}
  NORTH:
    prefix_lists:
      - afi: ipv4
        prefix_lists: [{name: DATA-CENTRE, entries: [{sequence: 10, action: permit, prefix: 10.62.1.0/24}]}]
    route_maps:
      - route_map: FIBRE-IN
        entries:
          - {sequence: 10, action: permit, match: {ip: {address: {prefix_lists: [DATA-CENTRE]}}}, set: {weight: 300}}
          - {sequence: 20, action: permit, set: {weight: 100}}
      - route_map: FIBRE-OUT
        entries: [{sequence: 10, action: permit, set: {as_path: {prepend: {as_number: ["65062", "65062"]}}}}]
    config_blocks:
      - parents: router ospf 1
        lines: [network 10.0.0.0 0.255.255.255 area 0, redistribute bgp 65062 metric 200 subnets]
    bgp:
      as_number: "65062"
      neighbors:
        - {neighbor_address: 100.64.12.1, weight: 200}
        - neighbor_address: 10.61.1.2
          remote_as: "65061"
          ebgp_multihop: {enable: true, hop_count: 2}
          route_maps: [{name: FIBRE-IN, in: true}, {name: FIBRE-OUT, out: true}]
        - {neighbor_address: 10.61.3.2, remote_as: "65063"}
  SOUTH:
    as_path_lists: ["1 permit ^65062_"]
    route_maps:
      - route_map: WAN-OUT
        entries:
          - sequence: 10
            action: permit
            match: {as_path: {acls: [1]}}
            set: {community: {number: "65100:50"}, as_path: {prepend: {as_number: ["65063", "65063", "65063"]}}}
          - {sequence: 20, action: permit, description: Everything else}
    bgp:
      as_number: "65063"
      neighbors:
        - {neighbor_address: 10.61.3.1, remote_as: "65062"}
        - neighbor_address: 100.64.13.1
          weight: 200
          send_community: {set: true}
          route_maps: [{name: WAN-OUT, out: true}]
