devices:
  EDGE2:
    config_blocks:
      - parents: router bgp 65050
        lines:
          - neighbor 10.41.3.1 next-hop-self
          - neighbor 100.64.2.1 send-community
      - parents: route-map ISP-OUT permit 10
        lines:
          - set community 65200:80
      - parents: ip access-list extended INTERNET-IN
        lines:
          - no 30
          - 30 permit tcp any 192.0.2.0 0.0.0.127 eq 443
          - 45 permit tcp any 192.0.2.128 0.0.0.127 established
