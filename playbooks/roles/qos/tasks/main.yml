# There is no resource module for QoS, and the `lines` of ios_config drop a line that comes twice,
# such as one class in two policies.
- name: Configure classes and policies, and attach them
  ansible.netcommon.cli_config:
    config: "{{ lookup('template', 'qos.j2', template_vars=devices[inventory_hostname].qos) }}"
    diff_match: none
  when: devices[inventory_hostname].qos is defined
