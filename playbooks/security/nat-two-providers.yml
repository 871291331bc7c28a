- name: Steer each source to its provider's edge, and publish the portal
  hosts: "{{ devices | list }}"
  roles: [acls, config_blocks, nat]
