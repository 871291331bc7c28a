- name: Set the trust boundary
  hosts: "{{ devices | list }}"
  roles: [qos]
