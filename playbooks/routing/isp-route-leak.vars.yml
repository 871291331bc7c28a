devices:
  RR:
    prefix_lists:
      - afi: ipv4
        prefix_lists:
          - name: NOT-STEERED
            entries:
              - {sequence: 10, action: deny, prefix: 172.25.0.0/16, ge: 17}
              - {sequence: 20, action: deny, prefix: 172.26.0.0/16, ge: 17}
              - {sequence: 30, action: permit, prefix: 0.0.0.0/0, le: 32}
    bgp_families:
      as_number: "65040"
      address_family:
        - afi: ipv4
          neighbors:
            - {neighbor_address: 10.31.255.2, prefix_lists: [{name: NOT-STEERED, in: true}]}
            - {neighbor_address: 10.31.255.3, prefix_lists: [{name: NOT-STEERED, in: true}]}
  UP1:
    as_path_lists: &customers ["1 permit ^(65301|65302)_"]
    prefix_lists: &new_block
      - afi: ipv4
        prefix_lists: [{name: CUSTOMERS, entries: [{sequence: 40, action: permit, prefix: 172.28.0.0/22, le: 24}]}]
    bgp:
      as_number: "65040"
      neighbors:
        - {neighbor_address: 100.64.1.2, filter_list: {path_acl: "1", out: true}}
        - {neighbor_address: 10.31.255.5, peer_group: CORE}
  IX1:
    as_path_lists: *customers
    prefix_lists: *new_block
    ospf:
      processes: [{process_id: 1, max_metric: {router_lsa: true}}]
    bgp:
      as_number: "65040"
      neighbors:
        - {neighbor_address: CORE, filter_list: {path_acl: "1", in: true}}
        - {neighbor_address: 10.31.255.4, peer_group: CORE}
  PE1:
    bgp: {as_number: "65040", neighbors: [{neighbor_address: 10.31.255.3, peer_group: CORE}]}
  PE2:
    bgp: {as_number: "65040", neighbors: [{neighbor_address: 10.31.255.2, peer_group: CORE}]}
