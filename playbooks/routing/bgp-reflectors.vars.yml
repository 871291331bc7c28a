reflector:
  as_number: "65020"
  neighbors:
    - {neighbor_address: 10.7.255.11, remote_as: "65020", update_source: Loopback0, route_reflector_client: true}
    - {neighbor_address: 10.7.255.12, remote_as: "65020", update_source: Loopback0, route_reflector_client: true}
client:
  as_number: "65020"
  neighbors:
    - {neighbor_address: 10.7.255.1, remote_as: "65020", update_source: Loopback0, next_hop_self: {set: true}}
    - {neighbor_address: 10.7.255.2, remote_as: "65020", update_source: Loopback0, next_hop_self: {set: true}}
devices:
  RR1: {bgp: "{{ reflector }}"}
  RR2: {bgp: "{{ reflector }}"}
  PE1: {bgp: "{{ client }}"}
  PE2: {bgp: "{{ client }}"}
