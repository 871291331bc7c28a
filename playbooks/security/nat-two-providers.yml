- name: Translate for both providers and publish the portal
  hosts: "{{ devices | list }}"
  roles: [config_blocks, nat]
