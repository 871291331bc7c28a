- name: Configure what no resource module covers
  cisco.ios.ios_config:
    parents: "{{ item.parents | default(omit) }}"
    lines: "{{ item.lines }}"
  loop: "{{ devices[inventory_hostname].config_blocks | default([]) }}"
