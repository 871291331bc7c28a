# The collection has no resource module for class maps or policy maps.
- name: Configure classes and policies, and attach them
  cisco.ios.ios_config:
    lines: "{{ lookup('template', 'qos.j2', template_vars=devices[inventory_hostname].qos).splitlines() }}"
    match: none
  when: devices[inventory_hostname].qos is defined
