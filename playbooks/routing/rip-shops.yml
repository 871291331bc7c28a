- name: Run RIP between the hub and the shops
  hosts: "{{ devices | list }}"
  roles: [rip]
