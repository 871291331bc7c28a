- name: Police the control plane
  hosts: "{{ devices | list }}"
  roles: [qos]
