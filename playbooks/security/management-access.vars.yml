devices:
  HQ: &management
    config_blocks:
      - lines: [access-list 10 permit 10.4.1.0 0.0.0.15]
      - {parents: line vty 0 15, lines: [access-class 10 in, transport input ssh]}
  SHOP: *management
