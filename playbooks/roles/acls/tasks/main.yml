- name: Define access lists
  cisco.ios.ios_acls:
    config: "{{ devices[inventory_hostname].acls }}"
    state: merged
  when: devices[inventory_hostname].acls is defined

- name: Apply access lists
  cisco.ios.ios_acl_interfaces:
    config: "{{ devices[inventory_hostname].acl_interfaces }}"
    state: merged
  when: devices[inventory_hostname].acl_interfaces is defined
