devices:
  GATEWAY:
    qos:
      policies:
        - name: LABEL-1
          classes:
            - name: class-default
              actions:
                - set qos-group 1
        - name: LABEL-2
          classes:
            - name: class-default
              actions:
                - set qos-group 2
        - name: UPLINK
          classes:
            - name: GROUP-1
              actions:
                - bandwidth percent 60
            - name: GROUP-2
              actions:
                - bandwidth percent 10
      classes:
        - name: GROUP-1
          match:
            - qos-group 1
        - name: GROUP-2
          match:
            - qos-group 2
      attachments:
        - interface: GigabitEthernet0/0
          direction: input
          policy: LABEL-1
        - interface: GigabitEthernet0/1
          direction: input
          policy: LABEL-2
        - interface: Serial1/0
          direction: output
          policy: UPLINK
