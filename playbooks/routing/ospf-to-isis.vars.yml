retire_ospf: [{lines: [no router ospf 1]}]
devices:
  GW:
    isis:
      static_routes: {route_map: PUBLISHED, metric: 5000}
      originate_default: true
      interfaces:
        - {name: GigabitEthernet0/0, metric: 78}
    config_blocks: "{{ retire_ospf }}"
  P1:
    isis:
      interfaces:
        - {name: GigabitEthernet0/0, metric: 57}
        - {name: GigabitEthernet0/1, metric: 600}
        - {name: GigabitEthernet0/2, metric: 108}
    config_blocks: "{{ retire_ospf }}"
  P2:
    config_blocks: "{{ retire_ospf }}"
  P3:
    config_blocks: "{{ retire_ospf }}"
  P4:
    isis:
      interfaces:
        - {name: GigabitEthernet0/3, metric: 64}
    config_blocks: "{{ retire_ospf }}"
  PE1:
    isis:
      interfaces:
        - {name: GigabitEthernet0/2, metric: 1}
    config_blocks: "{{ retire_ospf }}"
  PE2:
    isis:
      static_routes: {route_map: PUBLISHED, metric: 0}
      interfaces:
        - {name: GigabitEthernet0/0, metric: 36}
    config_blocks: "{{ retire_ospf }}"
  PE3:
    isis:
      net: 49.0071.0000.0000.0008.00
      interfaces:
        - {name: GigabitEthernet0/0, metric: 600}
        - {name: GigabitEthernet0/1, metric: 9}
    config_blocks: "{{ retire_ospf }}"
  PE4:
    isis:
      net: 49.0071.0000.0000.0009.00
    config_blocks: "{{ retire_ospf }}"
