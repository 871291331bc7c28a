devices:
  ACCESS:
    qos:
      access_lists:
        - name: RTP
          entries:
            - permit udp 10.62.1.0 0.0.0.255 10.63.1.0 0.0.0.255 range 24576 32767
  DIST:
    qos:
      access_lists:
        - name: GAMES
          entries:
            - 5 deny udp 10.62.1.0 0.0.0.255 10.63.1.0 0.0.0.255
  WAN:
    qos:
      classes:
        - name: REALTIME
          match:
            - dscp cs5
      policies:
        - name: QUEUES
          classes:
            - name: VOICE
              actions:
                - set dscp cs5
        - name: RESTORE
          classes:
            - name: REALTIME
              actions:
                - set dscp ef
        - name: TO-SERIAL
          classes:
            - name: VOICE
              actions:
                - priority 400
      attachments:
        - interface: GigabitEthernet0/1
          direction: input
          policy: RESTORE
  HQ:
    qos:
      classes:
        - name: REALTIME
          match:
            - dscp cs5
      policies:
        - name: QUEUES
          classes:
            - name: VOICE
              actions:
                - set dscp cs5
        - name: RESTORE
          classes:
            - name: REALTIME
              actions:
                - set dscp ef
      attachments:
        - interface: GigabitEthernet0/0
          direction: input
          policy: RESTORE
  CORE:
    qos:
      policies:
        - name: DESKS-IN
          classes:
            - name: class-default
              actions:
                - set dscp default
