private:
  - afi: ipv4
    prefix_lists: [{name: PRIVATE, entries: [{sequence: 5, action: permit, prefix: 10.0.0.0/8, le: 32}]}]
branch_ospf:
  parents: router ospf 1
  lines: [network 10.0.0.0 0.255.255.255 area 0, distribute-list prefix PRIVATE in]
source: tunnel source GigabitEthernet0/0
devices:
  HQ:
    acls:
      - afi: ipv4
        acls:
          - name: INTERNET-IN
            acl_type: extended
            aces:
              - {sequence: 5, grant: permit, protocol: gre, source: {host: 198.51.100.2}, destination: {any: true}}
              - {sequence: 6, grant: permit, protocol: gre, source: {host: 192.0.2.2}, destination: {any: true}}
    config_blocks:
      - parents: interface Tunnel1
        lines: [ip address 10.50.201.1 255.255.255.252, "{{ source }}", tunnel destination 198.51.100.2]
      - parents: interface Tunnel2
        lines: [ip address 10.50.202.1 255.255.255.252, "{{ source }}", tunnel destination 192.0.2.2]
      - {parents: router ospf 1, lines: [no passive-interface Tunnel1, no passive-interface Tunnel2]}
  NORTH:
    prefix_lists: "{{ private }}"
    config_blocks:
      - parents: interface Tunnel1
        lines: [ip address 10.50.201.2 255.255.255.252, "{{ source }}", tunnel destination 203.0.113.2]
      - "{{ branch_ospf }}"
  SOUTH:
    prefix_lists: "{{ private }}"
    config_blocks:
      - parents: interface Tunnel2
        lines: [ip address 10.50.202.2 255.255.255.252, "{{ source }}", tunnel destination 203.0.113.2]
      - "{{ branch_ospf }}"
