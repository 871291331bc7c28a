- name: Police the guest port in both directions
  hosts: "{{ devices | list }}"
  roles: [qos]
