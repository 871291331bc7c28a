games_lan: [{interface: GigabitEthernet0/5}]
attacked: {ip: {address: {prefix_lists: [ATTACKED]}}}
mail: {sequence: 20, action: permit, prefix: 198.18.9.0/24}
devices:
  CORE:
    static_routes:
      - address_families:
          - afi: ipv4
            routes:
              - {dest: 198.18.10.64/28, next_hops: "{{ games_lan }}"}
              - {dest: 198.18.10.64/30, next_hops: "{{ games_lan }}"}
              - {dest: 198.18.10.68/31, next_hops: "{{ games_lan }}"}
              - {dest: 198.18.10.70/32, next_hops: "{{ games_lan }}"}
              - {dest: 198.18.10.71/32, next_hops: "{{ games_lan }}"}
              - {dest: 198.18.10.72/29, next_hops: "{{ games_lan }}"}
              - {dest: 198.18.8.0/23, next_hops: [{interface: Null0}]}
    config_blocks:
      - {parents: router bgp 65040, lines: [network 198.18.9.0]}
  EDGE1:
    prefix_lists:
      - afi: ipv4
        prefix_lists:
          - name: ATTACKED
            entries:
              - {sequence: 5, action: deny, prefix: 198.18.10.70/32}
              - {sequence: 10, action: permit, prefix: 198.18.10.64/28, ge: 29}
          - {name: OURS, entries: [{sequence: 15, action: permit, prefix: 198.18.8.0/23}, "{{ mail }}"]}
    route_maps:
      - route_map: EXPORT
        entries: [{sequence: 5, action: permit, match: "{{ attacked }}", set: {community: {number: "65101:666"}}}]
    config_blocks:
      - lines: [no ip prefix-list OURS seq 10 permit 198.18.8.0/24]
  EDGE2:
    prefix_lists:
      - afi: ipv4
        prefix_lists:
          - {name: ATTACKED, entries: [{sequence: 5, action: permit, prefix: 198.18.10.64/28}]}
          - {name: OURS, entries: [{sequence: 15, action: permit, prefix: 198.18.10.70/32}, "{{ mail }}"]}
    route_maps:
      - route_map: EXPORT
        entries: [{sequence: 5, action: permit, match: "{{ attacked }}", set: {community: {number: "65102:911"}}}]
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
        entries: [{sequence: 10, action: permit, match: {ip: {address: {prefix_lists: [PEERING]}}}}]
    acls:
      - afi: ipv4
        acls:
          - name: OUTSIDE-IN
            acl_type: extended
            aces:
              - {sequence: 24, grant: permit, protocol: ip, source: {any: true}, destination: {host: 198.18.10.70}}
              - sequence: 25
                grant: deny
                protocol: ip
                source: {any: true}
                destination: {address: 198.18.10.64, wildcard_bits: 0.0.0.15}
