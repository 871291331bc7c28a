devices:
  ANNEX:
    config_blocks:
      - {parents: ip access-list extended FROM-LAB, lines: [permit ip any any reflect LAB-SESSIONS]}
      - parents: ip access-list extended TO-LAB
        lines: [evaluate LAB-SESSIONS, permit tcp 10.12.30.0 0.0.0.255 host 10.70.40.20 eq 8443]
    acl_interfaces:
      - name: GigabitEthernet0/1
        access_groups:
          - afi: ipv4
            acls: [{name: FROM-LAB, direction: in}, {name: TO-LAB, direction: out}]
