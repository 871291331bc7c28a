- name: Configure static routes
  cisco.ios.ios_static_routes:
    config: "{{ devices[inventory_hostname].static_routes }}"
    state: merged
  when: devices[inventory_hostname].static_routes is defined
