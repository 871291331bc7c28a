devices:
  HQ:
    qos:
      policies:
        - name: CONTRACT
          classes:
            - name: class-default
              actions:
                - shape average 2000000
      attachments:
        - interface: GigabitEthernet0/0
          direction: output
          policy: CONTRACT
  DEPOT:
    qos:
      policies:
        - name: CONTRACT
          classes:
            - name: class-default
              actions:
                - shape average 1000000
      attachments:
        - interface: GigabitEthernet0/0
          direction: output
          policy: CONTRACT
