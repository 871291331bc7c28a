# A small, sound task to start from. Change it piece by piece, and after each change run
# `netconfbench tasks check` (no lab) and `netconfbench tasks audit`.
format: 2
task_name: Keep guests off the server's admin port
category: security
difficulty: easy

# What the agent is told: the outcome and every value that is tested, but no commands.
intents:
  - >-
    Hosts in the guest network 10.1.20.0/24 must not reach TCP port 8443 on the server 10.1.30.10.
    All other traffic must keep working.

topology:
  nodes: [R1, STAFF, GUEST, SERVER]
  kinds: {STAFF: host, GUEST: host, SERVER: host}
  links:
    - STAFF Gi0/0 <-> R1 Gi0/1
    - GUEST Gi0/0 <-> R1 Gi0/2
    - SERVER Gi0/0 <-> R1 Gi0/3

startup_configs:
  R1: |
    hostname R1
    interface GigabitEthernet0/1
     ip address 10.1.10.1 255.255.255.0
    interface GigabitEthernet0/2
     ip address 10.1.20.1 255.255.255.0
    interface GigabitEthernet0/3
     ip address 10.1.30.1 255.255.255.0
  STAFF: |
    interface GigabitEthernet0/0
     ip address 10.1.10.10 255.255.255.0
    ip route 0.0.0.0 0.0.0.0 10.1.10.1
  GUEST: |
    interface GigabitEthernet0/0
     ip address 10.1.20.10 255.255.255.0
    ip route 0.0.0.0 0.0.0.0 10.1.20.1
  SERVER: |
    interface GigabitEthernet0/0
     ip address 10.1.30.10 255.255.255.0
    ip route 0.0.0.0 0.0.0.0 10.1.30.1

ground_truth_configs:
  - solution_id: solution-0001
    provenance: model-authored
    configs:
      R1: |
        ip access-list extended FROM-GUESTS
         deny tcp 10.1.20.0 0.0.0.255 host 10.1.30.10 eq 8443
         permit ip any any
        interface GigabitEthernet0/2
         ip access-group FROM-GUESTS in
    reasoning: >-
      Guest traffic enters R1 on GigabitEthernet0/2. An inbound list there denies the one port and
      permits the rest, which the implicit deny would otherwise drop.

# One for each sub-intent. Each must fail before the change. A claim speaks of a whole set of
# packets, as the ticket does, and the evaluator finds the ones that could break it.
testcases:
  - name: Guests reach the server, but not its admin port
    traffic:
      # With `and_acks`, a list that lets all `established` traffic in fails.
      - {source: 10.1.20.0/24, to: 10.1.30.10, protocol: tcp, port: 8443, expect: blocked, and_acks: true}
      - {source: 10.1.20.0/24, to: 10.1.30.10, except: {protocol: tcp, port: 8443}}

# What works before the change, and must still work after it. Logins, accounts and
# unrelated filters are guarded without being named here.
guards:
  - name: All other traffic keeps working
    traffic:
      - source: [10.1.10.0/24, 10.1.20.0/24, 10.1.30.0/24]
        to: [10.1.10.0/24, 10.1.20.0/24, 10.1.30.0/24]
        except:
          - {source: 10.1.20.0/24, to: 10.1.30.10, protocol: tcp, port: 8443}
          # The answers to these are the packets above.
          - {source: 10.1.30.10, to: 10.1.20.0/24, protocol: tcp, source_port: 8443}

# A seed changes node names and addresses by itself, and these numbers too.
variation:
  numbers:
    - {value: 8443, min: 8100, max: 8999}
