devices:
  CORE:
    config_blocks:
      - parents: interface GigabitEthernet0/0
        lines:
          - ip ospf authentication message-digest
          - ip ospf message-digest-key 7 md5 Juniper5Tree
      - parents: interface GigabitEthernet0/1
        lines:
          - ip ospf authentication message-digest
          - ip ospf message-digest-key 7 md5 Juniper5Tree
      - parents: router bgp 65025
        lines:
          - neighbor 100.64.5.2 password Copper9Gate
  FLOOR:
    config_blocks:
      - parents: interface GigabitEthernet0/0
        lines:
          - ip ospf authentication message-digest
          - ip ospf message-digest-key 7 md5 Juniper5Tree
  ANNEX:
    config_blocks:
      - parents: interface GigabitEthernet0/0
        lines:
          - ip ospf authentication message-digest
          - ip ospf message-digest-key 7 md5 Juniper5Tree
