devices:
  BRANCH:
    config_blocks:
      - lines: [ip route 192.0.2.1 255.255.255.255 203.0.113.1]
      - {parents: ip sla 1, lines: [icmp-echo 192.0.2.1, frequency 10]}
      - lines: [ip sla schedule 1 life forever start-time now, track 1 ip sla 1 reachability]
      - lines:
          - no ip route 0.0.0.0 0.0.0.0 203.0.113.1
          - ip route 0.0.0.0 0.0.0.0 203.0.113.1 track 1
          - no ip route 198.18.40.128 255.255.255.192 203.0.113.1
