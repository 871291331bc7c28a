- name: Configure RIP
  cisco.ios.ios_config:
    lines: "{{ lookup('template', 'rip.j2', template_vars=devices[inventory_hostname].rip).splitlines() }}"
    match: none
  when: devices[inventory_hostname].rip is defined
