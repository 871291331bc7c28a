devices:
  PE1:
    isis:
      net: 49.0071.0000.0000.0001.00
      level: level-2-only
      interfaces: [{name: GigabitEthernet0/0}, {name: GigabitEthernet0/1, metric: 1000}, {name: GigabitEthernet0/2}]
    config_blocks: [&retire_ospf {lines: [no router ospf 1]}]
  PE2:
    isis:
      net: 49.0071.0000.0000.0002.00
      level: level-2-only
      interfaces:
        - {name: GigabitEthernet0/0, metric: 1000}
        - {name: GigabitEthernet0/1}
        - {name: GigabitEthernet0/2}
        - {name: GigabitEthernet0/3}
    config_blocks: [*retire_ospf]
  PE3:
    isis:
      net: 49.0071.0000.0000.0003.00
      level: level-2-only
      interfaces: [{name: GigabitEthernet0/0}, {name: GigabitEthernet0/1}]
    config_blocks: [{parents: router isis, lines: [default-information originate]}, *retire_ospf]
  P1:
    isis:
      net: 49.0071.0000.0000.0004.00
      level: level-2-only
      interfaces: [{name: GigabitEthernet0/0}, {name: GigabitEthernet0/1}]
    config_blocks: [{parents: router isis, lines: [redistribute static ip route-map PUBLISHED]}, *retire_ospf]
  P2:
    isis:
      net: 49.0071.0000.0000.0005.00
      level: level-2-only
      interfaces: [{name: GigabitEthernet0/0}, {name: GigabitEthernet0/1}, {name: GigabitEthernet0/2}]
    config_blocks: [*retire_ospf]
