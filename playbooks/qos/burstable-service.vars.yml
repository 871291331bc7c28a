devices:
  PE:
    qos:
      classes:
        - name: REALTIME
          match:
            - dscp ef
      policies:
        - name: BURSTABLE
          classes:
            - name: REALTIME
              actions:
                - police 400000
            - name: class-default
              actions:
                - police cir 1000000 pir 2500000 conform-action set-dscp-transmit af11 exceed-action set-dscp-transmit
                  af13 violate-action drop
      attachments:
        - interface: GigabitEthernet0/1
          direction: input
          policy: BURSTABLE
