servers: {address: 10.2.20.0, wildcard_bits: 0.0.0.255}
devices:
  ACCESS:
    acls:
      - afi: ipv4
        acls:
          - name: USERS-IN
            acl_type: extended
            aces:
              - {sequence: 10, grant: permit, protocol: tcp, source: {any: true},
                 destination: {host: 10.2.20.10, port_protocol: {eq: www}}}
              - {sequence: 20, grant: permit, protocol: tcp, source: {any: true},
                 destination: {host: 10.2.20.10, port_protocol: {eq: "443"}}}
              - {sequence: 30, grant: permit, protocol: udp, source: {any: true},
                 destination: {host: 10.2.20.53, port_protocol: {eq: domain}}}
              - {sequence: 40, grant: permit, protocol: tcp, source: {host: 10.1.10.5},
                 destination: "{{ servers | combine({'port_protocol': {'eq': '22'}}) }}"}
              - {sequence: 50, grant: deny, protocol: ip, source: {any: true}, destination: "{{ servers }}"}
              - {sequence: 60, grant: permit, protocol: ip, source: {any: true}, destination: {any: true}}
    acl_interfaces:
      - name: GigabitEthernet0/1
        access_groups:
          - afi: ipv4
            acls: [{name: USERS-IN, direction: in}]
