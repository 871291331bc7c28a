lists:
  - afi: ipv4
    prefix_lists:
      - name: CAMPUS
        entries:
          - {sequence: 5, action: permit, prefix: 10.40.16.0/24}
          - {sequence: 10, action: permit, prefix: 10.40.18.0/24}
      - {name: DATA-CENTRE, entries: [{sequence: 5, action: permit, prefix: 10.40.20.0/24}]}
      - {name: RESEARCH, entries: [{sequence: 5, action: permit, prefix: 172.21.32.0/24}]}
      - {name: IMAGING, entries: [{sequence: 5, action: permit, prefix: 172.21.34.0/24}]}
      - {name: OWN, entries: [{sequence: 5, action: permit, prefix: 172.21.0.0/16, le: 32}]}
maps:
  - route_map: TO-INSTITUTE
    entries:
      - {sequence: 10, action: permit, match: {ip: {address: {prefix_lists: [CAMPUS]}}}}
      - {sequence: 20, action: permit, match: {ip: {address: {prefix_lists: [DATA-CENTRE]}}}}
  - route_map: TO-CAMPUS
    entries:
      - {sequence: 10, action: permit, match: {ip: {address: {prefix_lists: [RESEARCH]}}}}
      - {sequence: 20, action: permit, match: {ip: {address: {prefix_lists: [IMAGING]}}}}
devices:
  B1:
    prefix_lists: "{{ lists }}"
    route_maps: "{{ maps }}"
    config_blocks:
      - parents: router ospf 1
        lines: [distance ospf external 200, redistribute ospf 2 metric 100 metric-type 1 subnets route-map TO-CAMPUS]
      - parents: router ospf 2
        lines: [distribute-list prefix OWN in, redistribute ospf 1 metric 100 metric-type 1 subnets route-map TO-INSTITUTE]
  B2:
    prefix_lists: "{{ lists }}"
    route_maps: "{{ maps }}"
    config_blocks:
      - {parents: route-map TO-INSTITUTE permit 20, lines: [set metric 100]}
      - {parents: route-map TO-CAMPUS permit 20, lines: [set metric 140]}
      - parents: router ospf 2
        lines:
          - network 172.21.0.0 0.0.255.255 area 0
          - distance ospf external 150
          - redistribute ospf 1 metric 200 metric-type 1 subnets route-map TO-INSTITUTE
      - parents: router ospf 1
        lines: [distance ospf external 200, redistribute ospf 2 metric 200 metric-type 1 subnets route-map TO-CAMPUS]
