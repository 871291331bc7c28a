staff: {address: 10.70.1.0, wildcard_bits: 0.0.0.255}
server: {host: 10.80.1.10, port_protocol: {eq: "8730"}}
devices:
  BRANCH:
    acls:
      - afi: ipv4
        acls:
          - name: BACKUPS
            acl_type: extended
            aces: [{sequence: 10, grant: permit, protocol: tcp, source: "{{ staff }}", destination: "{{ server }}"}]
    route_maps:
      - route_map: OFFLOAD
        entries:
          - sequence: 10
            action: permit
            match: {ip: {address: {acls: [BACKUPS]}}}
            set: {ip: {next_hop: {address: 10.6.2.2}}}
    config_blocks:
      - {parents: interface GigabitEthernet0/2, lines: [ip policy route-map OFFLOAD]}
  HQ:
    acls:
      - afi: ipv4
        acls:
          - name: BACKUPS
            acl_type: extended
            aces: [{sequence: 10, grant: permit, protocol: tcp, source: "{{ server }}", destination: "{{ staff }}"}]
    route_maps:
      - route_map: OFFLOAD
        entries:
          - sequence: 10
            action: permit
            match: {ip: {address: {acls: [BACKUPS]}}}
            set: {ip: {next_hop: {address: 10.6.4.1}}}
    config_blocks:
      - {parents: interface GigabitEthernet0/2, lines: [ip policy route-map OFFLOAD]}
