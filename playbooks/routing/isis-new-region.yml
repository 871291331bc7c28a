- name: Run IS-IS in the new region
  hosts: "{{ devices | list }}"
  roles: [isis]
