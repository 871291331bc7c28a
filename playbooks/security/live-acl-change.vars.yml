devices:
  DC:
    acls:
      - afi: ipv4
        acls:
          - name: "120"
            acl_type: extended
            aces:
              - {sequence: 5, grant: deny, protocol: ip, source: {host: 10.11.1.66}, destination: {any: true}}
              - {sequence: 35, grant: deny, protocol: tcp, source: {any: true},
                 destination: {host: 10.12.5.20, port_protocol: {eq: telnet}}}
              - {sequence: 55, grant: permit, protocol: tcp, source: {address: 10.11.1.0, wildcard_bits: 0.0.0.255},
                 destination: {host: 10.12.5.30, port_protocol: {range: {start: 5432, end: 5434}}}}
