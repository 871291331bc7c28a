hellos:
  sequence: 5
  grant: permit
  protocol: udp
  source: {any: true}
  destination: {host: 224.0.0.2, port_protocol: {eq: "1985"}}
applications:
  sequence: 10
  grant: permit
  protocol: ip
  source: {address: 10.31.20.0, wildcard_bits: 0.0.0.255}
  destination: {address: 10.6.9.0, wildcard_bits: 0.0.0.255}
uplink: {lines: [track 1 interface GigabitEthernet0/0 line-protocol]}
devices:
  DIST1:
    acls:
      - {afi: ipv4, acls: [{name: TILLS-IN, acl_type: extended, aces: ["{{ hellos }}"]}]}
    addresses:
      - {name: Vlan10, ipv4: [{address: 10.31.10.2/24}]}
      - {name: Vlan20, ipv4: [{address: 10.31.20.2/24}]}
    config_blocks:
      - "{{ uplink }}"
      - parents: interface Vlan10
        lines: [standby 10 ip 10.31.10.1, standby 10 priority 110, standby 10 preempt, standby 10 track 1 decrement 20]
      - parents: interface Vlan20
        lines: [standby 20 ip 10.31.20.1, standby 20 preempt]
  DIST2:
    acls:
      - {afi: ipv4, acls: [{name: TILLS-IN, acl_type: extended, aces: ["{{ hellos }}", "{{ applications }}"]}]}
    acl_interfaces:
      - {name: Vlan20, access_groups: [{afi: ipv4, acls: [{name: TILLS-IN, direction: in}]}]}
    config_blocks:
      - "{{ uplink }}"
      - parents: interface Vlan10
        lines: [standby 10 ip 10.31.10.1, standby 10 preempt]
      - parents: interface Vlan20
        lines: [standby 20 ip 10.31.20.1, standby 20 priority 110, standby 20 preempt, standby 20 track 1 decrement 20]
    ospf:
      processes:
        - {process_id: 1, network: [{address: 10.31.0.0, wildcard_bits: 0.0.255.255, area: "0"}]}
