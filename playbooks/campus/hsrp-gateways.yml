- name: Share two VLANs' gateways by HSRP
  hosts: "{{ devices | list }}"
  roles: [acls, addresses, config_blocks, ospf]
