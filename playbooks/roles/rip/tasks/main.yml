- name: Configure RIP
  cisco.ios.ios_config:
    src: rip.j2
    match: none
  vars:
    process: "{{ devices[inventory_hostname].rip }}"
  when: devices[inventory_hostname].rip is defined
