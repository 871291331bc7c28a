- name: Configure the OSPF process
  cisco.ios.ios_ospfv2:
    config: "{{ devices[inventory_hostname].ospf }}"
    state: merged
  when: devices[inventory_hostname].ospf is defined

- name: Configure OSPF on interfaces
  cisco.ios.ios_ospf_interfaces:
    config: "{{ devices[inventory_hostname].ospf_interfaces }}"
    state: merged
  when: devices[inventory_hostname].ospf_interfaces is defined
