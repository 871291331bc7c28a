- name: Address interfaces
  cisco.ios.ios_l3_interfaces:
    config: "{{ devices[inventory_hostname].addresses }}"
    state: merged
  when: devices[inventory_hostname].addresses is defined
