call_limit: police 315000
order_limit: police 160000
excess_is_data: exceed-action set-dscp-transmit default
order_policer: "{{ order_limit }} conform-action transmit {{ excess_is_data }}"
branch_lans:
  policies:
    - {name: VOICE-LAN, classes: [{name: CALLS, actions: ["{{ call_limit }}"]}]}
    - {name: DESK-LAN, classes: [{name: ORDERS, actions: ["{{ order_policer }}"]}]}
restore_calls: {name: CALLS, actions: [set dscp ef]}
restore_on_receipt: {name: FROM-CARRIER, classes: [{name: MARKED, actions: [service-policy RESTORE]}]}
order_queue: {name: ORDERS, actions: [bandwidth percent 20]}
devices:
  CORE:
    qos:
      access_lists:
        - {name: SECOND-BRANCH, entries: [permit ip any 10.64.0.0 0.0.255.255]}
      classes:
        - {name: SECOND-BRANCH, match: [access-group name SECOND-BRANCH]}
      policies:
        - name: CALL-LIMITS
          classes:
            - name: SECOND-BRANCH
              actions: ["{{ call_limit }} conform-action set-dscp-transmit af31 exceed-action drop"]
            - {name: class-default, actions: ["{{ call_limit }}"]}
        - name: ORDER-LIMITS
          classes:
            - {name: SECOND-BRANCH, actions: ["{{ order_policer }}"]}
            - name: class-default
              actions: ["{{ order_limit }} conform-action set-dscp-transmit ef {{ excess_is_data }}"]
        - {name: VOICE-LAN, classes: [{name: CALLS, actions: [service-policy CALL-LIMITS]}]}
        - {name: DESK-LAN, classes: [{name: ORDERS, actions: [service-policy ORDER-LIMITS]}]}
  FLOOR1:
    qos: "{{ branch_lans }}"
  FLOOR2:
    qos: "{{ branch_lans }}"
  HQ:
    qos:
      classes:
        - {name: ORDERS, without: [dscp af31], match: [dscp af31 ef]}
  EAST:
    qos:
      access_lists:
        - name: CALLS
          entries:
            - permit udp 10.64.1.0 0.0.0.255 10.63.1.0 0.0.0.255 range 16384 32767
            - permit udp 10.63.1.0 0.0.0.255 10.64.1.0 0.0.0.255 range 16384 32767
      classes:
        - {name: BORROWED, match: [dscp ef]}
      policies:
        - {name: RESTORE, classes: ["{{ restore_calls }}", {name: BORROWED, actions: [set dscp af31]}]}
        - "{{ restore_on_receipt }}"
        - {name: QUEUES, classes: [{name: CALLS, actions: [priority percent 33]}, "{{ order_queue }}"]}
  WEST:
    qos:
      policies:
        - {name: RESTORE, classes: ["{{ restore_calls }}"]}
        - "{{ restore_on_receipt }}"
        - {name: QUEUES, classes: [{name: CALLS, actions: [priority percent 28]}, "{{ order_queue }}"]}
