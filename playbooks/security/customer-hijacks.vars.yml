devices:
  PE1:
    config_blocks:
      - lines:
          - ip prefix-list AS-ACME permit 198.18.16.0/22 le 24
      - parents: router bgp 65045
        lines:
          - neighbor 100.64.1.2 prefix-list AS-ACME in
  PE2:
    config_blocks:
      - lines:
          - ip prefix-list AS-ACME permit 198.18.16.0/22 le 24
          - ip prefix-list AS-BOLT permit 198.18.32.0/23 le 24
          - ip as-path access-list 10 permit ^65202(_65202)*$
      - parents: route-map CUSTOMER permit 10
        lines:
          - set community 65045:100 additive
      - parents: router bgp 65045
        lines:
          - neighbor 100.64.2.2 prefix-list AS-ACME in
          - neighbor 100.64.3.2 prefix-list AS-BOLT in
  PE3:
    config_blocks:
      - lines:
          - ip prefix-list FROM-RIP permit 198.18.48.0/24
      - parents: router rip
        lines:
          - distribute-list prefix FROM-RIP in
