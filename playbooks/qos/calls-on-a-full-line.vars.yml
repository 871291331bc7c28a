devices:
  HQ:
    qos:
      classes:
        - name: VOICE
          match:
            - dscp ef
      policies:
        - name: WAN-VOICE
          classes:
            - name: VOICE
              actions:
                - priority 400
            - name: BUSINESS
              actions:
                - bandwidth 1200
      attachments:
        - interface: Serial1/0
          direction: output
          policy: WAN-VOICE
          replaces: WAN
  PLANT:
    qos:
      classes:
        - name: VOICE
          match:
            - dscp ef
      policies:
        - name: WAN-VOICE
          classes:
            - name: VOICE
              actions:
                - priority 400
            - name: BUSINESS
              actions:
                - bandwidth 1200
      attachments:
        - interface: Serial1/0
          direction: output
          policy: WAN-VOICE
          replaces: WAN
