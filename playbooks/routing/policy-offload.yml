- name: Policy-route backups over the second path
  hosts: "{{ devices | list }}"
  roles: [acls, route_policy, config_blocks]
