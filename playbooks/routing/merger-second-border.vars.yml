works:
  - afi: ipv4
    acls:
      - name: WORKS
        acl_type: standard
        aces:
          - {sequence: 10, grant: permit, source: {address: 172.24.0.0, wildcard_bits: 0.0.255.255}}
          - {sequence: 20, grant: permit, source: {address: 192.168.77.0, wildcard_bits: 0.0.0.255}}
border_rip:
  prefer: {distance: 100, acl: WORKS}
  redistribute: [{source: ospf 1, metric: 1, route_map: TO-RIP}]
detour: {sequence: 20, action: permit, match: {ip: {address: {acls: [WORKS]}}}, set: {metric: {metric_value: 7}, tag: "110"}}
# The route map module matches tags only by tag list.
no_return: {parents: route-map TO-OSPF deny 20, lines: [match tag 110]}
devices:
  B1:
    acls: "{{ works }}"
    route_maps:
      - {route_map: TO-RIP, entries: ["{{ detour }}"]}
    config_blocks: ["{{ no_return }}"]
    rip: "{{ border_rip }}"
  B2:
    acls: "{{ works }}"
    prefix_lists:
      - afi: ipv4
        prefix_lists:
          - {name: HOSTED, entries: [{sequence: 5, action: permit, prefix: 198.51.100.0/24}]}
          - name: NEAR
            entries:
              - {sequence: 5, action: permit, prefix: 172.24.30.0/24}
              - {sequence: 10, action: permit, prefix: 172.24.40.0/24}
    route_maps:
      - route_map: TO-RIP
        entries:
          - "{{ detour }}"
          - {sequence: 30, action: permit, match: {ip: {address: {prefix_lists: [HOSTED]}}}, set: {metric: {metric_value: 8}}}
      - route_map: TO-OSPF
        entries:
          - {sequence: 30, action: permit, match: {ip: {address: {prefix_lists: [NEAR]}}}, set: {metric: {metric_value: 10}}}
    rip: "{{ border_rip }}"
    config_blocks:
      - "{{ no_return }}"
      - {parents: router ospf 1, lines: [redistribute rip metric 30 subnets route-map TO-OSPF]}
