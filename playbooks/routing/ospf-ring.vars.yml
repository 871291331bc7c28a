backbone:
  processes:
    - process_id: 1
      network:
        - {address: 10.0.0.0, wildcard_bits: 0.255.255.255, area: "0"}
radio:
  - name: GigabitEthernet0/1
    address_family:
      - {afi: ipv4, cost: {interface_cost: 50}}
devices:
  R1: {ospf: "{{ backbone }}", ospf_interfaces: "{{ radio }}"}
  R2: {ospf: "{{ backbone }}"}
  R3: {ospf: "{{ backbone }}"}
  R4: {ospf: "{{ backbone }}", ospf_interfaces: "{{ radio }}"}
