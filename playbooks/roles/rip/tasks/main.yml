- name: Configure RIP
  ansible.netcommon.cli_config:
    config: "{{ lookup('template', 'rip.j2', template_vars={'process': devices[inventory_hostname].rip}) }}"
    diff_match: none
  when: devices[inventory_hostname].rip is defined
