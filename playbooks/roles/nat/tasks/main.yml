# ios_config would drop a line that repeats under a second interface.
- name: Configure address translation
  ansible.netcommon.cli_config:
    config: "{{ lookup('ansible.builtin.template', 'nat.j2') }}"
    diff_match: none
  vars:
    nat: "{{ devices[inventory_hostname].nat }}"
  when: devices[inventory_hostname].nat is defined
