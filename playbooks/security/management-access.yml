- name: Admit only the administrators, by SSH
  hosts: "{{ devices | list }}"
  roles: [config_blocks]
