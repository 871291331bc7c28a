# ios_ospfv2 takes `stub` and sends nothing for it, so the area's type goes through ios_config.
border:
  ospf:
    processes:
      - process_id: 1
        areas: [{area_id: "7", ranges: [{address: 10.48.0.0, netmask: 255.255.240.0}]}]
  config_blocks: [{parents: router ospf 1, lines: [area 7 stub no-summary]}]
inner:
  config_blocks: [{parents: router ospf 1, lines: [area 7 stub]}]
devices:
  ABR1: "{{ border }}"
  ABR2: "{{ border }}"
  PLANT: "{{ inner }}"
  YARD: "{{ inner }}"
