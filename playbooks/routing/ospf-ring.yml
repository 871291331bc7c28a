- name: Run OSPF on the ring, and prefer the fibre
  hosts: "{{ devices | list }}"
  roles: [ospf]
