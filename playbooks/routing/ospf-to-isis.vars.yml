retire_ospf: [{lines: [no router ospf 1]}]
devices:
  GW:
    isis:
      originate_default: true
      interfaces: [{name: GigabitEthernet0/0, metric: 103}]
    config_blocks: "{{ retire_ospf }}"
  P1:
    isis:
      interfaces: [{name: GigabitEthernet0/0, metric: 44}]
    config_blocks: "{{ retire_ospf }}"
  P2:
    isis:
      interfaces: [{name: GigabitEthernet0/4, metric: 32}]
    config_blocks: "{{ retire_ospf }}"
  P3:
    isis:
      interfaces: [{name: GigabitEthernet0/3, metric: 110}]
    config_blocks: "{{ retire_ospf }}"
  P4:
    isis:
      interfaces: [{name: GigabitEthernet0/3, metric: 63}]
    config_blocks: "{{ retire_ospf }}"
  P5:
    isis:
      interfaces: [{name: GigabitEthernet0/1, metric: 94}]
    config_blocks: "{{ retire_ospf }}"
  PE1:
    isis:
      interfaces: [{name: GigabitEthernet0/1, metric: 69}]
    config_blocks: "{{ retire_ospf }}"
  PE2:
    isis:
      interfaces: [{name: GigabitEthernet0/1, metric: 86}]
    config_blocks: "{{ retire_ospf }}"
  PE3:
    isis:
      net: 49.0071.0000.0000.0009.00
      interfaces: [{name: GigabitEthernet0/0, metric: 159}]
    config_blocks: "{{ retire_ospf }}"
  PE4:
    isis:
      net: 49.0071.0000.0000.0010.00
      interfaces: [{name: GigabitEthernet0/0, metric: 1}]
    config_blocks: "{{ retire_ospf }}"
  PE5:
    isis:
      interfaces: [{name: GigabitEthernet0/0, metric: 1}]
    config_blocks: "{{ retire_ospf }}"
  PE6:
    isis:
      net: 49.0071.0000.0000.0012.00
      interfaces: [{name: GigabitEthernet0/1, metric: 117}]
    config_blocks: "{{ retire_ospf }}"
