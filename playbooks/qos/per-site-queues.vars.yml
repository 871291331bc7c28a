devices:
  HUB1:
    qos:
      access_lists:
        - name: SITE-N
          entries:
            - permit ip any 10.58.2.0 0.0.0.255
            - permit ip any 172.22.8.0 0.0.0.255
        - name: SITE-S
          entries:
            - permit ip any 10.58.3.0 0.0.0.255
      classes:
        - name: SITE-N
          match:
            - access-group name SITE-N
        - name: SITE-S
          match:
            - access-group name SITE-S
        - name: VOICE
          match:
            - dscp ef
        - name: ORDERS
          match:
            - dscp af21
      policies:
        - name: IN-SITE
          classes:
            - name: CAMERAS
              actions:
                - police 300000
            - name: VOICE
              actions:
                - priority 300
            - name: ORDERS
              actions:
                - bandwidth remaining percent 75
        - name: SITES
          classes:
            - name: SITE-N
              actions:
                - shape average 2000000
                - service-policy IN-SITE
            - name: SITE-S
              actions:
                - shape average 1000000
                - service-policy IN-SITE
      attachments:
        - interface: GigabitEthernet0/1
          direction: output
          policy: SITES
          replaces: WAN
  HUB2:
    qos:
      access_lists:
        - name: SITE-N
          entries:
            - permit ip any 10.58.2.0 0.0.0.255
            - permit ip any 172.22.8.0 0.0.0.255
        - name: SITE-S
          entries:
            - permit ip any 10.58.3.0 0.0.0.255
      classes:
        - name: SITE-N
          match:
            - access-group name SITE-N
        - name: SITE-S
          match:
            - access-group name SITE-S
        - name: VOICE
          match:
            - dscp ef
        - name: ORDERS
          match:
            - dscp af21
      policies:
        - name: IN-SITE
          classes:
            - name: CAMERAS
              actions:
                - police 300000
            - name: VOICE
              actions:
                - priority 300
            - name: ORDERS
              actions:
                - bandwidth remaining percent 75
        - name: SITES
          classes:
            - name: SITE-N
              actions:
                - shape average 2000000
                - service-policy IN-SITE
            - name: SITE-S
              actions:
                - shape average 1000000
                - service-policy IN-SITE
        - name: FROM-DC
          classes:
            - name: VOICE
              actions: []
      attachments:
        - interface: GigabitEthernet0/1
          direction: output
          policy: SITES
          replaces: WAN
