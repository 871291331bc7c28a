- name: Remove the latent faults on the backup paths
  hosts: "{{ devices | list }}"
  roles: [config_blocks]
