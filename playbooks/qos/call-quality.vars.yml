devices:
  CORE:
    qos:
      access_lists:
        - name: REALTIME
          entries:
            - no permit udp 10.63.2.0 0.0.0.255 10.62.2.0 0.0.0.255 eq 7450
            - no permit udp 10.63.2.0 0.0.0.255 10.64.2.0 0.0.0.255 eq 7530
            - permit udp 10.63.2.0 0.0.0.255 10.62.2.0 0.0.0.255 eq 7410
        - name: ASSURED
          entries:
            - no permit udp 10.63.2.0 0.0.0.255 10.62.2.0 0.0.0.255 eq 7410
            - no permit udp 10.63.2.0 0.0.0.255 10.64.2.0 0.0.0.255 eq 7490
            - permit udp 10.63.2.0 0.0.0.255 10.64.2.0 0.0.0.255 eq 7510
            - permit udp 10.63.2.0 0.0.0.255 10.64.2.0 0.0.0.255 eq 7530
        - name: BUSINESS
          entries:
            - no permit udp 10.63.2.0 0.0.0.255 10.64.2.0 0.0.0.255 eq 7510
            - permit udp 10.63.2.0 0.0.0.255 10.62.2.0 0.0.0.255 eq 7450
            - permit udp 10.63.2.0 0.0.0.255 10.64.2.0 0.0.0.255 eq 7490
  FLOOR1:
    qos:
      access_lists:
        - name: REALTIME
          entries:
            - no permit udp 10.62.2.0 0.0.0.255 10.63.2.0 0.0.0.255 eq 7450
            - permit udp 10.62.2.0 0.0.0.255 10.63.2.0 0.0.0.255 eq 7410
        - name: ASSURED
          entries:
            - no permit udp 10.62.2.0 0.0.0.255 10.63.2.0 0.0.0.255 eq 7410
        - name: BUSINESS
          entries:
            - permit udp 10.62.2.0 0.0.0.255 10.63.2.0 0.0.0.255 eq 7450
  FLOOR2:
    qos:
      access_lists:
        - name: REALTIME
          entries:
            - no permit udp 10.64.2.0 0.0.0.255 10.63.2.0 0.0.0.255 eq 7530
        - name: ASSURED
          entries:
            - no permit udp 10.64.2.0 0.0.0.255 10.63.2.0 0.0.0.255 eq 7490
            - permit udp 10.64.2.0 0.0.0.255 10.63.2.0 0.0.0.255 eq 7510
            - permit udp 10.64.2.0 0.0.0.255 10.63.2.0 0.0.0.255 eq 7530
        - name: BUSINESS
          entries:
            - no permit udp 10.64.2.0 0.0.0.255 10.63.2.0 0.0.0.255 eq 7510
            - permit udp 10.64.2.0 0.0.0.255 10.63.2.0 0.0.0.255 eq 7490
  EAST:
    qos:
      policies:
        - name: QUEUES
          classes:
            - {name: REALTIME, actions: [priority percent 34]}
            - {name: ASSURED, actions: [bandwidth percent 26]}
            - {name: BUSINESS, actions: [bandwidth percent 26]}
  WEST:
    qos:
      policies:
        - name: QUEUES
          classes:
            - {name: ASSURED, actions: [bandwidth percent 25]}
