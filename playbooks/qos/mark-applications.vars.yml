devices:
  BRANCH:
    qos:
      access_lists:
        - name: VOICE
          entries:
            - permit udp any any range 16384 16583
        - name: SIGNALLING
          entries:
            - permit tcp any any eq 5060
            - permit udp any any eq 5060
        - name: ERP
          entries:
            - permit tcp any host 10.36.1.20 eq 8443
      classes:
        - name: VOICE
          match:
            - access-group name VOICE
        - name: SIGNALLING
          match:
            - access-group name SIGNALLING
        - name: ERP
          match:
            - access-group name ERP
      policies:
        - name: MARK
          classes:
            - name: VOICE
              actions:
                - set dscp ef
            - name: SIGNALLING
              actions:
                - set dscp cs3
            - name: ERP
              actions:
                - set dscp af21
      attachments:
        - interface: GigabitEthernet0/1
          direction: input
          policy: MARK
