devices:
  HQ:
    config_blocks:
      - lines:
          - ip dhcp excluded-address 10.40.10.1 10.40.10.49
          - ip dhcp excluded-address 10.40.20.1 10.40.20.99
      - parents: ip dhcp pool DEPOT-STAFF
        lines: [network 10.40.10.0 255.255.255.0, default-router 10.40.10.1]
      - parents: ip dhcp pool DEPOT-WAREHOUSE
        lines: [network 10.40.20.0 255.255.255.0, default-router 10.40.20.1]
  DIST:
    config_blocks:
      - parents: interface Vlan10
        lines: [no ip helper-address 10.40.99.5, ip helper-address 10.8.0.1]
      - parents: interface Vlan20
        lines: [ip helper-address 10.8.0.1]
      - parents: ip access-list extended WAREHOUSE-IN
        lines: [5 permit udp any eq bootpc any eq bootps]
