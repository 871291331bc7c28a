hub_classes:
  - {name: CALLS, match: [dscp ef]}
  - {name: ORDERS, match: [dscp af21]}
hub_policies:
  - name: LINE
    classes:
      - {name: CALLS, actions: [priority 330]}
      - {name: ORDERS, actions: [bandwidth remaining percent 75]}
  - name: WAN
    without: [BACKUPS]
    classes:
      - {name: TO-NORTH, actions: [service-policy LINE]}
      - {name: TO-SOUTH, actions: [service-policy LINE]}
to_annex: permit ip any 172.22.8.0 0.0.0.255
devices:
  HUB1:
    config_blocks:
      - {parents: router bgp 65050, lines: [neighbor 10.56.4.2 remote-as 65050, neighbor 10.56.4.2 next-hop-self]}
    qos:
      access_lists:
        - {name: TO-NORTH, entries: ["no {{ to_annex }}"]}
        - {name: TO-SOUTH, entries: ["{{ to_annex }}"]}
      classes: "{{ hub_classes }}"
      policies: "{{ hub_policies }}"
  HUB2:
    config_blocks:
      - lines: [ip as-path access-list 1 permit _65051_]
      - {parents: route-map FROM-CARRIER permit 10, lines: [match as-path 1, set local-preference 200]}
      - {parents: route-map FROM-CARRIER permit 20, lines: [set local-preference 50]}
      - parents: router bgp 65050
        lines:
          - neighbor 10.56.4.1 remote-as 65050
          - neighbor 10.56.4.1 next-hop-self
          - neighbor 100.64.2.2 route-map FROM-CARRIER in
    qos:
      classes: "{{ hub_classes }}"
      policies: "{{ hub_policies }}"
  CORE1:
    qos:
      access_lists:
        - {name: BACKUPS, entries: [deny ip any 10.57.2.0 0.0.0.255, permit udp any any eq 5540]}
      classes:
        - {name: BACKUPS, match: [access-group name BACKUPS]}
      policies:
        - name: LIMITS
          classes:
            - {name: BACKUPS, actions: [police 400000, service-policy FROM-SERVERS]}
            - {name: class-default, actions: [service-policy FROM-SERVERS]}
      attachments:
        - {interface: GigabitEthernet0/2, direction: input, policy: LIMITS, replaces: FROM-SERVERS}
