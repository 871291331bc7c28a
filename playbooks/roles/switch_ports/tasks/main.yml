# The module passes over a VLAN that is given no name.
- name: Create VLANs
  cisco.ios.ios_vlans:
    config: "{{ devices[inventory_hostname].vlans }}"
    state: merged
  when: devices[inventory_hostname].vlans is defined

- name: Put switch ports in their VLANs
  cisco.ios.ios_l2_interfaces:
    config: "{{ devices[inventory_hostname].switch_ports }}"
    state: merged
  when: devices[inventory_hostname].switch_ports is defined
