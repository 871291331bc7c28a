- name: Configure IS-IS
  ansible.netcommon.cli_config:
    config: "{{ lookup('template', 'isis.j2', template_vars={'process': devices[inventory_hostname].isis}) }}"
    diff_match: none
  when: devices[inventory_hostname].isis is defined
