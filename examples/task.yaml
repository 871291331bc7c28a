task_name: A link that was left shut
intents:
  - R1 must reach R2's Loopback0.
topology:
  nodes: [R1, R2]
  links: [R1 Gi0/0 <-> R2 Gi0/0]
startup_configs:
  R1: |
    interface GigabitEthernet0/0
     ip address 10.0.0.1 255.255.255.252
     shutdown
    ip route 192.0.2.2 255.255.255.255 10.0.0.2
  R2: |
    interface Loopback0
     ip address 192.0.2.2 255.255.255.255
    interface GigabitEthernet0/0
     ip address 10.0.0.2 255.255.255.252
ground_truth_configs:
  - solution_id: model-0001
    provenance: model-authored
    reasoning: R1 has its route, but its end of the link is shut down. Bringing it up is enough.
    configs:
      R1: [interface GigabitEthernet0/0, no shutdown]
testcases:
  - name: R1 reaches R2's loopback
    probes:
      - {from: R1, to: 192.0.2.2, protocol: icmp, expect: delivered}
