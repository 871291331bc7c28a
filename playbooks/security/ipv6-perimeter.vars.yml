devices:
  EDGE:
    config_blocks:
      - parents: ipv6 access-list INTERNET-IN
        lines:
          - permit tcp any host 2001:db8:a1:10::a eq 443
          - permit tcp any host 2001:db8:a1:10::25 eq 25
          - permit tcp any any established
          - permit udp host 2001:db8:e0:5::53 eq 53 any
          - permit icmp any any echo-reply
          - permit icmp any any packet-too-big
          - permit tcp host 2001:db8:f0:1::1 host 2001:db8:f0:1::2 eq 179
      - parents: interface GigabitEthernet0/0
        lines:
          - ipv6 traffic-filter INTERNET-IN in
