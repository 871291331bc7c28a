- name: Configure IS-IS
  cisco.ios.ios_config:
    src: isis.j2
    match: none
  vars:
    process: "{{ devices[inventory_hostname].isis }}"
  when: devices[inventory_hostname].isis is defined
