- name: Configure IS-IS
  cisco.ios.ios_config:
    lines: "{{ lookup('template', 'isis.j2', template_vars=devices[inventory_hostname].isis).splitlines() }}"
    match: none
  when: devices[inventory_hostname].isis is defined
