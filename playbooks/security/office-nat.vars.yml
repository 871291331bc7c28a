devices:
  GW:
    acls:
      - afi: ipv4
        acls:
          - name: OFFICE
            acl_type: standard
            aces: [{sequence: 10, grant: permit, source: {address: 192.168.10.0, wildcard_bits: 0.0.0.255}}]
    nat:
      inside: [GigabitEthernet0/1, GigabitEthernet0/2]
      outside: [GigabitEthernet0/0]
      overload: [{list: OFFICE, interface: GigabitEthernet0/0}]
      static: [{protocol: tcp, local: 192.168.20.10, local_port: 8443, global: 203.0.113.5, global_port: 443}]
