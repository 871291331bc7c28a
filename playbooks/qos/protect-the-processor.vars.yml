devices:
  EDGE:
    qos:
      access_lists:
        - name: PINGS
          entries:
            - deny icmp 10.55.1.0 0.0.0.255 any
            - permit icmp any any
        - name: POLLS
          entries:
            - deny udp 10.55.1.0 0.0.0.255 any eq snmp
            - permit udp any any eq snmp
      classes:
        - name: PINGS
          match:
            - access-group name PINGS
        - name: POLLS
          match:
            - access-group name POLLS
      policies:
        - name: PROTECT
          classes:
            - name: PINGS
              actions:
                - police 200000
            - name: POLLS
              actions:
                - drop
      attachments:
        - direction: input
          policy: PROTECT
