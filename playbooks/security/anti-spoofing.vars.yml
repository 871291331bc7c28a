devices:
  PE1:
    config_blocks:
      - parents: ip access-list standard UPSTREAM-IN
        lines:
          - deny 198.18.0.0 0.0.255.255
          - permit any
      - parents: interface GigabitEthernet0/1
        lines:
          - ip access-group UPSTREAM-IN in
      - parents: interface GigabitEthernet0/2
        lines:
          - ip verify unicast source reachable-via rx
      - parents: interface GigabitEthernet0/3
        lines:
          - ip verify unicast source reachable-via rx
  PE2:
    config_blocks:
      - lines:
          - access-list 20 permit 198.18.20.0 0.0.0.255
      - parents: interface GigabitEthernet0/1
        lines:
          - ip verify unicast source reachable-via rx 20
