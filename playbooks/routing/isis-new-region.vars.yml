devices:
  GW1:
    isis:
      net: 49.0060.0000.0000.0011.00
      interfaces: [{name: GigabitEthernet0/0, point_to_point: true}, {name: GigabitEthernet0/1}]
  GW2:
    isis:
      net: 49.0060.0000.0000.0012.00
      interfaces: [{name: GigabitEthernet0/0, point_to_point: true}, {name: GigabitEthernet0/1, metric: 50}]
  ACC:
    isis:
      net: 49.0060.0000.0000.0013.00
      level: level-1
      interfaces: [{name: GigabitEthernet0/0}, {name: GigabitEthernet0/1, metric: 50}, {name: GigabitEthernet0/2}]
