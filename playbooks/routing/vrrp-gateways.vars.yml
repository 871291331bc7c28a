devices:
  GW1:
    config_blocks:
      - parents: interface GigabitEthernet0/1
        lines: [vrrp 1 ip 10.30.5.1, vrrp 1 priority 120, vrrp 2 ip 10.30.5.254]
  GW2:
    ospf:
      processes:
        - {process_id: 1, network: [{address: 10.30.5.0, wildcard_bits: 0.0.0.255, area: "0"}]}
    config_blocks:
      - parents: interface GigabitEthernet0/1
        lines: [vrrp 1 ip 10.30.5.1, vrrp 2 ip 10.30.5.254, vrrp 2 priority 120]
