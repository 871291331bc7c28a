- name: Guarantee each LAN its share of the uplink
  hosts: "{{ devices | list }}"
  roles: [qos]
