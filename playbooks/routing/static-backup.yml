- name: Route between the LANs, with a floating backup
  hosts: "{{ devices | list }}"
  roles: [static_routes]
