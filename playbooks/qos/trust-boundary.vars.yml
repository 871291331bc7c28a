devices:
  FLOOR:
    qos:
      access_lists:
        - name: PHONES
          entries:
            - permit ip 10.42.1.64 0.0.0.31 any
      classes:
        - name: TRUSTED
          match:
            - access-group name PHONES
            - dscp cs3 ef
      policies:
        - name: BOUNDARY
          classes:
            - name: TRUSTED
              actions: []
            - name: class-default
              actions:
                - set dscp default
      attachments:
        - interface: GigabitEthernet0/1
          direction: input
          policy: BOUNDARY
  CORE:
    qos:
      policies:
        - name: SCAVENGE
          classes:
            - name: class-default
              actions:
                - set dscp cs1
      attachments:
        - interface: GigabitEthernet0/2
          direction: input
          policy: SCAVENGE
