- name: Configure BGP and its neighbours
  cisco.ios.ios_bgp_global:
    config: "{{ devices[inventory_hostname].bgp }}"
    state: merged
  when: devices[inventory_hostname].bgp is defined

- name: Configure BGP's address families
  cisco.ios.ios_bgp_address_family:
    config: "{{ devices[inventory_hostname].bgp_families }}"
    state: merged
  when: devices[inventory_hostname].bgp_families is defined
