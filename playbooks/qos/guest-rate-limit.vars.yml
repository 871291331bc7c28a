devices:
  EDGE:
    qos:
      policies:
        - name: GUEST-UP
          classes:
            - name: class-default
              actions:
                - police 1000000
        - name: GUEST-DOWN
          classes:
            - name: class-default
              actions:
                - police 2000000
      attachments:
        - interface: GigabitEthernet0/1
          direction: input
          policy: GUEST-UP
        - interface: GigabitEthernet0/1
          direction: output
          policy: GUEST-DOWN
