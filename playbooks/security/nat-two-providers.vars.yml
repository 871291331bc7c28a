staff: {address: 10.31.1.0, wildcard_bits: 0.0.0.255}
sales: {address: 10.31.2.0, wildcard_bits: 0.0.0.255}
servers: {address: 10.32.1.0, wildcard_bits: 0.0.0.255}
second_portal: {address: 10.32.2.0, wildcard_bits: 0.0.0.255}
workshop: {address: 10.33.1.0, wildcard_bits: 0.0.0.255}
steer: [ip policy route-map STEER]
no_source_check: [no ip verify unicast source reachable-via rx allow-default]
devices:
  EDGE1:
    acls:
      - afi: ipv4
        acls:
          - name: STEERED
            acl_type: standard
            aces:
              - {sequence: 10, grant: permit, source: "{{ sales }}"}
              - {sequence: 20, grant: permit, source: "{{ workshop }}"}
              - {sequence: 30, grant: permit, source: "{{ second_portal }}"}
    config_blocks:
      - {parents: route-map STEER permit 10, lines: [match ip address STEERED, set ip default next-hop 10.30.2.2]}
      - {parents: interface GigabitEthernet0/1, lines: "{{ steer }}"}
      - {parents: interface GigabitEthernet0/2, lines: "{{ no_source_check }}"}
      - {parents: router ospf 1, lines: [default-information originate metric 30]}
  EDGE2:
    acls:
      - afi: ipv4
        acls:
          - name: STEERED
            acl_type: standard
            aces:
              - {sequence: 10, grant: permit, source: "{{ staff }}"}
              - {sequence: 20, grant: permit, source: "{{ servers }}"}
          - name: OUTSIDE-IN
            acl_type: extended
            aces:
              - sequence: 40
                grant: permit
                protocol: tcp
                source: {any: true}
                destination: {host: 198.51.100.5, port_protocol: {eq: "443"}}
    config_blocks:
      - {parents: route-map STEER permit 10, lines: [match ip address STEERED, set ip default next-hop 10.30.2.1]}
      - {parents: interface GigabitEthernet0/1, lines: "{{ steer }}"}
      - {parents: interface GigabitEthernet0/2, lines: "{{ no_source_check }}"}
      - {parents: router bgp 65030, lines: [distance bgp 20 200 200]}
      - lines: [ip route 172.21.1.0 255.255.255.0 Null0 250]
    nat:
      static: [{protocol: tcp, local: 10.32.2.10, local_port: 443, global: 198.51.100.5, global_port: 443}]
  HQ:
    config_blocks:
      - {parents: route-map STEER permit 10, lines: [set ip default next-hop 10.30.1.1]}
      - {parents: interface GigabitEthernet0/1, lines: "{{ steer }}"}
      - {parents: interface GigabitEthernet0/2, lines: "{{ steer }}"}
  DC:
    acls:
      - afi: ipv4
        acls:
          - {name: STEERED, acl_type: standard, aces: [{sequence: 10, grant: permit, source: "{{ servers }}"}]}
    config_blocks:
      - {parents: route-map STEER permit 10, lines: [match ip address STEERED, set ip default next-hop 10.30.4.1]}
      - {parents: interface GigabitEthernet0/2, lines: "{{ steer }}"}
