games: GigabitEthernet0/5
mail: {sequence: 20, action: permit, prefix: 198.18.9.0/24}
devices:
  CORE:
    static_routes:
      - address_families:
          - afi: ipv4
            routes:
              - {dest: 198.18.8.0/23, next_hops: [{interface: Null0}]}
              - {dest: 198.18.10.32/30, next_hops: [{interface: "{{ games }}", tag: 661}]}
              - {dest: 198.18.10.33/32, next_hops: [{interface: "{{ games }}", tag: 662}]}
              - {dest: 198.18.10.36/31, next_hops: [{interface: "{{ games }}", tag: 661}]}
              - {dest: 198.18.10.37/32, next_hops: [{interface: "{{ games }}", tag: 662}]}
              - {dest: 198.18.10.52/32, next_hops: [{interface: "{{ games }}", tag: 662}]}
              - {dest: 198.18.10.52/31, next_hops: [{interface: "{{ games }}", tag: 661}]}
              - {dest: 198.18.10.56/31, next_hops: [{interface: "{{ games }}", tag: 662}]}
              - {dest: 198.18.10.56/30, next_hops: [{interface: "{{ games }}", tag: 661}]}
              - {dest: 198.18.10.60/31, next_hops: [{interface: "{{ games }}", tag: 661}]}
              - {dest: 198.18.10.61/32, next_hops: [{interface: "{{ games }}", tag: 662}]}
              - {dest: 198.18.10.64/30, next_hops: [{interface: "{{ games }}", tag: 661}]}
              - {dest: 198.18.10.64/26, next_hops: [{interface: "{{ games }}", tag: 662}]}
              - {dest: 198.18.10.68/32, next_hops: [{interface: "{{ games }}", tag: 202}]}
              - {dest: 198.18.10.70/31, next_hops: [{interface: "{{ games }}", tag: 661}]}
              - {dest: 198.18.10.72/31, next_hops: [{interface: "{{ games }}", tag: 202}]}
              - {dest: 198.18.10.74/31, next_hops: [{interface: "{{ games }}", tag: 661}]}
              - {dest: 198.18.10.76/30, next_hops: [{interface: "{{ games }}", tag: 661}]}
              - {dest: 198.18.10.81/32, next_hops: [{interface: "{{ games }}", tag: 202}]}
              - {dest: 198.18.10.82/31, next_hops: [{interface: "{{ games }}", tag: 661}]}
              - {dest: 198.18.10.84/30, next_hops: [{interface: "{{ games }}", tag: 661}]}
              - {dest: 198.18.10.88/31, next_hops: [{interface: "{{ games }}", tag: 202}]}
              - {dest: 198.18.10.90/31, next_hops: [{interface: "{{ games }}", tag: 661}]}
              - {dest: 198.18.10.96/30, next_hops: [{interface: "{{ games }}", tag: 661}]}
              - {dest: 198.18.10.103/32, next_hops: [{interface: "{{ games }}", tag: 202}]}
              - {dest: 198.18.10.106/32, next_hops: [{interface: "{{ games }}", tag: 202}]}
              - {dest: 198.18.10.108/30, next_hops: [{interface: "{{ games }}", tag: 661}]}
              - {dest: 198.18.10.112/28, next_hops: [{interface: "{{ games }}", tag: 661}]}
    config_blocks:
      - {parents: router bgp 65040, lines: [network 198.18.9.0]}
  EDGE1:
    prefix_lists:
      - afi: ipv4
        prefix_lists:
          - {name: OURS, entries: [{sequence: 15, action: permit, prefix: 198.18.8.0/23}, "{{ mail }}"]}
    config_blocks:
      - lines: [no ip prefix-list OURS seq 10 permit 198.18.8.0/24]
  EDGE2:
    prefix_lists:
      - {afi: ipv4, prefix_lists: [{name: OURS, entries: ["{{ mail }}"]}]}
  EDGE3:
    prefix_lists:
      - afi: ipv4
        prefix_lists:
          - {name: DIVERTED, entries: [{sequence: 5, action: permit, prefix: 198.18.8.0/24}]}
          - name: PEERING
            entries:
              - {sequence: 5, action: deny, prefix: 198.18.8.0/24}
              - {sequence: 10, action: permit, prefix: 0.0.0.0/0, le: 24}
    route_maps:
      - route_map: TO-PEER
        entries:
          - {sequence: 10, action: permit, match: {ip: {address: {prefix_lists: [PEERING]}}}}
          - {sequence: 20, action: permit, match: {ip: {address: {prefix_lists: [PEERING]}}}}
    config_blocks:
      - parents: ip access-list extended OUTSIDE-IN
        lines:
          - 22 deny ip any 198.18.10.66 0.0.0.29
          - 23 permit ip any 198.18.10.8 0.0.0.99
          - 24 deny ip any 198.18.10.84 0.0.0.43
          - 25 deny ip any 198.18.10.82 0.0.0.45
          - 26 deny ip any 198.18.10.32 0.0.0.93
