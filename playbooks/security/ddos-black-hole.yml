# The filters come first, so that no route is announced before they are ready for it.
- name: Signal the black holes and divert the shop
  hosts: "{{ devices | list }}"
  roles: [route_policy, config_blocks, static_routes]
