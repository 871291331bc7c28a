- name: Build internal BGP around two reflectors
  hosts: "{{ devices | list }}"
  roles: [bgp]
