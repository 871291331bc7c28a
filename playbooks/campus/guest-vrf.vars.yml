vrf: {parents: vrf definition GUEST, lines: [address-family ipv4]}
devices:
  DIST:
    vlans: [{vlan_id: 50, name: GUESTS}, {vlan_id: 901, name: GUEST-TRANSIT}]
    switch_ports:
      - {name: GigabitEthernet0/1, trunk: {allowed_vlans: ["901"]}}
      - {name: GigabitEthernet0/3, access: {vlan: 50}}
    config_blocks:
      - "{{ vrf }}"
      - {parents: interface Vlan50, lines: [vrf forwarding GUEST, ip address 192.168.10.1 255.255.255.0]}
      - {parents: interface Vlan901, lines: [vrf forwarding GUEST, ip address 172.31.50.2 255.255.255.252]}
      - lines: [ip route vrf GUEST 0.0.0.0 0.0.0.0 172.31.50.1]
  CORE:
    vlans: [{vlan_id: 901, name: GUEST-TRANSIT}, {vlan_id: 902, name: GUEST-UPLINK}]
    switch_ports:
      - {name: GigabitEthernet0/1, trunk: {allowed_vlans: ["901"]}}
      - {name: GigabitEthernet0/2, trunk: {allowed_vlans: ["902"]}}
    config_blocks:
      - "{{ vrf }}"
      - {parents: interface Vlan901, lines: [vrf forwarding GUEST, ip address 172.31.50.1 255.255.255.252]}
      - {parents: interface Vlan902, lines: [vrf forwarding GUEST, ip address 172.31.50.6 255.255.255.252]}
      - lines:
          - ip route vrf GUEST 0.0.0.0 0.0.0.0 172.31.50.5
          - ip route vrf GUEST 192.168.10.0 255.255.255.0 172.31.50.2
  EDGE:
    config_blocks:
      - "{{ vrf }}"
      - parents: interface GigabitEthernet0/0.902
        lines: [encapsulation dot1Q 902, vrf forwarding GUEST, ip address 172.31.50.5 255.255.255.252]
      - {parents: interface GigabitEthernet0/2, lines: [vrf forwarding GUEST]}
      - lines:
          - ip route vrf GUEST 0.0.0.0 0.0.0.0 198.51.100.1
          - ip route vrf GUEST 192.168.10.0 255.255.255.0 172.31.50.6
    # The move to the VRF takes the address away.
    addresses:
      - {name: GigabitEthernet0/2, ipv4: [{address: 198.51.100.2/30}]}
