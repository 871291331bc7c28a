- name: Configure BGP and its neighbours
  cisco.ios.ios_bgp_global:
    config: "{{ ios_defaults | combine(devices[inventory_hostname].bgp, recursive=true) }}"
    state: merged
  vars:
    # On a router with no BGP yet, the module turns these off unless they are stated.
    ios_defaults: {bgp: {default: {ipv4_unicast: true, route_target: {filter: true}}}}
  when: devices[inventory_hostname].bgp is defined

- name: Configure BGP's address families
  cisco.ios.ios_bgp_address_family:
    config: "{{ devices[inventory_hostname].bgp_families }}"
    state: merged
  when: devices[inventory_hostname].bgp_families is defined
