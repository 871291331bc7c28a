- name: Define AS path lists, which have no resource module
  cisco.ios.ios_config:
    lines: "{{ devices[inventory_hostname].as_path_lists | map('regex_replace', '^', 'ip as-path access-list ') }}"
  when: devices[inventory_hostname].as_path_lists is defined

- name: Define prefix lists
  cisco.ios.ios_prefix_lists:
    config: "{{ devices[inventory_hostname].prefix_lists }}"
    state: merged
  when: devices[inventory_hostname].prefix_lists is defined

- name: Define route maps
  cisco.ios.ios_route_maps:
    config: "{{ devices[inventory_hostname].route_maps }}"
    state: merged
  when: devices[inventory_hostname].route_maps is defined
