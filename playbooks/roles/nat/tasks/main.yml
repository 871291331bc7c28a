- name: Configure address translation
  cisco.ios.ios_config:
    lines: "{{ lookup('ansible.builtin.template', 'nat.j2').splitlines() }}"
    match: none
  vars:
    nat: "{{ devices[inventory_hostname].nat }}"
  when: devices[inventory_hostname].nat is defined
