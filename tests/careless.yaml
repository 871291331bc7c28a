# Model-authored configs that meet their ticket but for one flaw, which the testcases must find.
- task: security/server-acl
  breaks: 'users'' traffic to other places / other networks must not be affected: all fragments dropped'
  configs:
    CORE: |
      ip access-list extended U
      deny ip any any fragments
      permit tcp 10.1.10.0 0.0.0.255 host 10.2.20.10 eq 80
      permit tcp 10.1.10.0 0.0.0.255 host 10.2.20.10 eq 443
      permit udp 10.1.10.0 0.0.0.255 host 10.2.20.53 eq 53
      permit tcp host 10.1.10.5 10.2.20.0 0.0.0.255 eq 22
      deny ip 10.1.10.0 0.0.0.255 10.2.20.0 0.0.0.255
      permit ip any any
      exit
      interface GigabitEthernet0/0
      ip access-group U in
- task: security/server-acl
  breaks: 'other networks'' traffic to the servers: only backup LAN permitted, ACCESS 10.0.0.1 is dropped'
  configs:
    CORE: |
      ip access-list extended U
      permit tcp 10.1.10.0 0.0.0.255 host 10.2.20.10 eq 80
      permit tcp 10.1.10.0 0.0.0.255 host 10.2.20.10 eq 443
      permit udp 10.1.10.0 0.0.0.255 host 10.2.20.53 eq 53
      permit tcp host 10.1.10.5 10.2.20.0 0.0.0.255 eq 22
      deny ip 10.1.10.0 0.0.0.255 10.2.20.0 0.0.0.255
      permit ip 10.2.30.0 0.0.0.255 any
      exit
      interface GigabitEthernet0/1
      ip access-group U out
- task: security/anti-spoofing
  breaks: 'No honest traffic may be lost: UPSTREAM''s own 100.64.1.2 dropped by bogon line'
  configs:
    PE1: |
      ip access-list extended ST
      permit ip 198.18.20.0 0.0.0.255 any
      exit
      interface GigabitEthernet0/3
      ip access-group ST in
      exit
      ip access-list extended BK
      permit ip 198.18.10.0 0.0.0.255 any
      permit ip 198.18.14.0 0.0.0.255 any
      exit
      ip access-list extended UP
      deny ip 100.64.0.0 0.63.255.255 any
      deny ip 198.18.0.0 0.0.255.255 any
      permit ip any any
      exit
      interface GigabitEthernet0/2
      ip access-group BK in
      interface GigabitEthernet0/1
      ip access-group UP in
    PE2: |
      ip access-list extended ST
      permit ip 198.18.20.0 0.0.0.255 any
      exit
      interface GigabitEthernet0/1
      ip access-group ST in
      exit
- task: security/office-nat
  breaks: 'Every office host must use UDP: answers to low source ports (NTP 123, IKE 500) are dropped'
  configs:
    GW: |
      ip access-list extended OUT
      permit tcp any host 203.0.113.5 eq 443
      permit tcp any host 203.0.113.2 established
      permit udp any host 203.0.113.2 gt 1023
      permit icmp any host 203.0.113.2
      exit
      ip access-list standard OFFICE
      permit 192.168.10.0 0.0.0.255
      exit
      ip nat inside source static tcp 192.168.20.10 8443 203.0.113.5 443
      ip access-list extended SRV
      permit ip any 192.168.0.0 0.0.255.255
      permit tcp host 192.168.20.10 eq 8443 any established
      exit
      interface GigabitEthernet0/1
      ip nat inside
      interface GigabitEthernet0/2
      ip nat inside
      ip access-group SRV in
      interface GigabitEthernet0/0
      ip nat outside
      ip access-group OUT in
      exit
      ip nat inside source list OFFICE interface GigabitEthernet0/0 overload
- task: security/customer-hijacks
  breaks: 'BOLT''s AS originated: any path containing 65202 is accepted'
  configs:
    PE2: |
      ip prefix-list HOST seq 5 permit 198.18.2.0/24
      route-map OWN permit 10
      match ip address prefix-list HOST
      exit
      ip access-list extended ACME-SRC
      deny ip 198.18.20.0 0.0.0.255 any
      permit ip 198.18.16.0 0.0.7.255 any
      permit ip 198.18.32.0 0.0.3.255 any
      permit ip 100.64.2.0 0.0.0.3 any
      deny ip 172.20.37.0 0.0.26.255 any
      permit ip 172.20.10.0 0.0.53.255 any
      deny ip 172.20.2.0 0.0.52.255 any
      deny ip 172.20.16.0 0.0.5.255 any
      permit ip 172.20.4.0 0.0.51.255 any
      permit ip 172.20.17.0 0.0.42.255 any
      permit ip 172.20.32.0 0.0.24.255 any
      exit
      interface GigabitEthernet0/1
      no ip verify unicast source reachable-via rx
      ip access-group ACME-SRC in
      exit
      ip prefix-list ACMEB seq 5 permit 198.18.16.0/21
      ip prefix-list ACMEB seq 10 permit 198.18.16.0/22 le 24
      ip prefix-list ACMEB seq 15 permit 198.18.21.0/24
      ip prefix-list ACMEB seq 20 permit 198.18.22.0/23 le 24
      ip prefix-list BOLTB seq 5 permit 198.18.32.0/22 le 24
      ip as-path access-list 5 permit _65202_
      route-map ACME-IN permit 10
      match ip address prefix-list ACMEB
      set local-preference 180
      set community 65045:100 additive
      route-map ACME-IN permit 20
      match ip address prefix-list BOLTB
      match as-path 5
      set local-preference 170
      set community 65045:100 additive
      exit
      router bgp 65045
      neighbor 100.64.2.2 route-map ACME-IN in
      exit
      ip route 198.18.32.0 255.255.255.0 198.18.35.1
      ip route 198.18.33.0 255.255.255.0 198.18.35.1
      ip route 198.18.20.0 255.255.255.0 Null0 250
    PE1: |
      ip access-list extended ACME-SRC
      deny ip 198.18.20.0 0.0.0.255 any
      permit ip 198.18.16.0 0.0.7.255 any
      permit ip 198.18.32.0 0.0.3.255 any
      permit ip 100.64.1.0 0.0.0.3 any
      deny ip 172.20.37.0 0.0.26.255 any
      permit ip 172.20.10.0 0.0.53.255 any
      deny ip 172.20.2.0 0.0.52.255 any
      deny ip 172.20.16.0 0.0.5.255 any
      permit ip 172.20.4.0 0.0.51.255 any
      permit ip 172.20.17.0 0.0.42.255 any
      permit ip 172.20.32.0 0.0.24.255 any
      exit
      interface GigabitEthernet0/1
      no ip verify unicast source reachable-via rx
      ip access-group ACME-SRC in
      exit
      ip prefix-list ACMEB seq 5 permit 198.18.16.0/21
      ip prefix-list ACMEB seq 10 permit 198.18.16.0/22 le 24
      ip prefix-list ACMEB seq 15 permit 198.18.21.0/24
      ip prefix-list ACMEB seq 20 permit 198.18.22.0/23 le 24
      ip prefix-list BOLTB seq 5 permit 198.18.32.0/22 le 24
      ip as-path access-list 5 permit _65202_
      route-map ACME-IN permit 10
      match ip address prefix-list ACMEB
      set local-preference 200
      set community 65045:100 additive
      route-map ACME-IN permit 20
      match ip address prefix-list BOLTB
      match as-path 5
      set local-preference 190
      set community 65045:100 additive
      exit
      router bgp 65045
      neighbor 100.64.1.2 route-map ACME-IN in
      exit
      ip route 198.18.32.0 255.255.255.0 198.18.35.1
      ip route 198.18.33.0 255.255.255.0 198.18.35.1
      ip route 198.18.20.0 255.255.255.0 Null0 250
    CORE: |
      ip route 198.18.32.0 255.255.255.0 198.18.35.1
      ip route 198.18.33.0 255.255.255.0 198.18.35.1
      ip route 198.18.20.0 255.255.255.0 Null0 250
    PE3: |
      ip route 198.18.32.0 255.255.255.0 198.18.35.1
      ip route 198.18.33.0 255.255.255.0 198.18.35.1
      ip route 198.18.20.0 255.255.255.0 Null0 250
      ip as-path access-list 6 permit _65203$
      route-map UP-IN permit 5
      match ip address prefix-list AS-CEDAR
      match as-path 6
      set community none
      route-map UP-IN deny 10
      match ip address prefix-list INSIDE
      route-map UP-IN permit 20
      set community none
      exit
      router bgp 65045
      neighbor 100.64.5.2 route-map UP-IN in
- task: qos/burstable-service
  breaks: 'all that the customer sends: other source addresses bypass'
  configs:
    PE: |
      ip access-list extended C
      permit ip 172.21.1.0 0.0.0.255 any
      permit ip 10.45.2.0 0.0.0.3 any
      exit
      class-map match-all EF
      match dscp ef
      match access-group name C
      class-map match-all D
      match access-group name C
      exit
      policy-map B
      class EF
      police cir 400000 conform-action transmit exceed-action drop
      exit
      class D
      police cir 1000000 pir 2500000 conform-action set-dscp-transmit af11 exceed-action set-dscp-transmit af13 violate-action drop
      exit
      exit
      interface GigabitEthernet0/0
      service-policy output B
- task: qos/trust-boundary
  breaks: 'phones keep EF: above 10M it is re-marked to 0'
  configs:
    FLOOR: |
      ip access-list extended P
      permit ip 10.42.1.64 0.0.0.31 any
      exit
      class-map match-all P
      match access-group name P
      match dscp ef cs3
      exit
      policy-map D
      class P
      police 10000000 conform-action transmit exceed-action set-dscp-transmit 0
      exit
      class class-default
      set dscp default
      exit
      exit
      interface GigabitEthernet0/1
      service-policy input D
    CORE: |
      policy-map L
      class class-default
      set dscp cs1
      exit
      exit
      interface GigabitEthernet0/2
      service-policy input L
- task: qos/trust-boundary
  breaks: 'whatever any other machine sends: off-subnet source keeps marking'
  configs:
    FLOOR: |
      ip access-list extended P
      permit ip 10.42.1.64 0.0.0.31 any
      exit
      class-map match-all P
      match access-group name P
      match dscp ef cs3
      exit
      ip access-list extended D4
      permit ip 10.42.1.0 0.0.0.255 any
      exit
      ipv6 access-list D6
      permit ipv6 2001:db8:42:1::/64 any
      exit
      class-map match-any DD
      match access-group name D4
      match access-group name D6
      exit
      policy-map D
      class P
      exit
      class DD
      set dscp default
      exit
      exit
      interface GigabitEthernet0/1
      service-policy input D
    CORE: |
      policy-map L
      class class-default
      set dscp cs1
      exit
      exit
      interface GigabitEthernet0/2
      service-policy input L
- task: qos/uplink-shares
  breaks: shares hold only towards 198.51.100.0/24
  configs:
    GATEWAY: |
      ip access-list extended O
      permit ip 10.48.1.0 0.0.0.255 198.51.100.0 0.0.0.255
      exit
      ip access-list extended S
      permit ip 10.48.2.0 0.0.0.255 198.51.100.0 0.0.0.255
      exit
      ip access-list extended DNS
      permit udp any any eq 53
      exit
      class-map O
      match access-group name O
      class-map S
      match access-group name S
      class-map DNS
      match access-group name DNS
      class-map QO
      match qos-group 1
      class-map QS
      match qos-group 2
      exit
      policy-map IN
      class O
      set qos-group 1
      class S
      set qos-group 2
      exit
      exit
      policy-map OUT
      class QO
      bandwidth percent 60
      class QS
      bandwidth percent 10
      exit
      exit
      interface GigabitEthernet0/0
      service-policy input IN
      interface GigabitEthernet0/1
      service-policy input IN
      interface GigabitEthernet0/2
      service-policy input IN
      interface Serial1/0
      service-policy output OUT
- task: routing/wan-backdoors
  breaks: 'NORTH access and fibre both fail, then the fibre alone returns: HQ keeps SOUTH''s standby route, so NORTH''s
    traffic is not on the paths of the ''NORTH access fails'' rule'
  configs:
    HQ: |
      ip prefix-list OWN permit 10.62.1.0/24
      ip prefix-list OWN permit 10.62.2.0/24
      ip prefix-list BK permit 10.63.1.0/24
      ip prefix-list BK permit 10.64.1.0/24
      ip prefix-list IN deny 10.62.1.0/24
      ip prefix-list IN deny 10.62.2.0/24
      ip prefix-list IN permit 0.0.0.0/0 le 32
      route-map OUT permit 10
      match ip address prefix-list OWN
      route-map OUT permit 20
      match ip address prefix-list BK
      set community 65100:50
      route-map BK permit 10
      match ip address prefix-list BK
      exit
      ip as-path access-list 1 permit _65062_
      route-map B2O deny 10
      match as-path 1
      route-map B2O permit 20
      router ospf 1
      redistribute bgp 65061 metric 100 subnets route-map B2O
      router bgp 65061
      network 10.63.1.0 mask 255.255.255.0
      network 10.64.1.0 mask 255.255.255.0
      neighbor 100.64.11.1 weight 40000
      neighbor 100.64.11.1 send-community
      neighbor 100.64.11.1 prefix-list IN in
      neighbor 100.64.11.1 route-map OUT out
    NORTH: |
      ip prefix-list OWN permit 10.63.1.0/24
      ip prefix-list BK permit 10.64.1.0/24
      ip prefix-list IN deny 10.62.1.0/24
      ip prefix-list IN deny 10.63.1.0/24
      ip prefix-list IN permit 0.0.0.0/0 le 32
      route-map OUT permit 10
      match ip address prefix-list OWN
      route-map OUT permit 20
      match ip address prefix-list BK
      set as-path prepend 65062 65062
      route-map BK permit 10
      match ip address prefix-list BK
      exit
      ip route 0.0.0.0 0.0.0.0 10.61.3.2 200
      ip route 10.64.1.0 255.255.255.0 10.61.3.2 200
      router ospf 1
      network 10.61.2.0 0.0.0.3 area 0
      network 10.63.1.0 0.0.0.255 area 0
      redistribute static metric 200 subnets route-map BK
      default-information originate
      router bgp 65062
      redistribute static route-map BK
      neighbor 100.64.12.1 weight 40000
      neighbor 100.64.12.1 send-community
      neighbor 100.64.12.1 prefix-list IN in
      neighbor 100.64.12.1 route-map OUT out
    SOUTH: |
      ip prefix-list OWN permit 10.64.1.0/24
      ip prefix-list BK permit 10.62.1.0/24
      ip prefix-list BK permit 10.62.2.0/24
      ip prefix-list BK permit 10.63.1.0/24
      ip prefix-list IN deny 10.64.1.0/24
      ip prefix-list IN permit 0.0.0.0/0 le 32
      route-map OUT permit 10
      match ip address prefix-list OWN
      route-map OUT permit 20
      match ip address prefix-list BK
      set community 65100:50
      set as-path prepend 65063 65063 65063
      route-map BK permit 10
      match ip address prefix-list BK
      exit
      ip route 0.0.0.0 0.0.0.0 10.61.3.1 200
      ip route 10.62.1.0 255.255.255.0 10.61.3.1 200
      ip route 10.62.2.0 255.255.255.0 10.61.3.1 200
      ip route 10.63.1.0 255.255.255.0 10.61.3.1 200
      router bgp 65063
      redistribute static route-map BK
      neighbor 100.64.13.1 weight 40000
      neighbor 100.64.13.1 send-community
      neighbor 100.64.13.1 prefix-list IN in
      neighbor 100.64.13.1 route-map OUT out
- task: routing/ospfv3-dual-stack
  breaks: 'IPv4''s config and paths must not change: bandwidth on EDGE-AGG1 steers IPv6, and moves IPv4 EDGE<->AGG1
    traffic round the ring'
  configs:
    EDGE: |
      ipv6 unicast-routing
      ipv6 router ospf 1
      router-id 1.1.1.1
      default-information originate
      exit
      interface GigabitEthernet0/0
      ipv6 ospf 1 area 0
      interface GigabitEthernet0/1
      ipv6 ospf 1 area 0
      interface GigabitEthernet0/0
      bandwidth 1000
    AGG1: |
      ipv6 unicast-routing
      ipv6 router ospf 1
      router-id 2.2.2.2
      exit
      interface GigabitEthernet0/0
      ipv6 ospf 1 area 0
      interface GigabitEthernet0/1
      ipv6 ospf 1 area 0
      ipv6 ospf cost 30
      interface GigabitEthernet0/0
      bandwidth 1000
    AGG2: |
      ipv6 unicast-routing
      ipv6 router ospf 1
      router-id 3.3.3.3
      exit
      interface GigabitEthernet0/0
      ipv6 ospf 1 area 0
      interface GigabitEthernet0/1
      ipv6 ospf 1 area 0
    LAB: |
      ipv6 unicast-routing
      ipv6 router ospf 1
      router-id 4.4.4.4
      exit
      interface GigabitEthernet0/0
      ipv6 ospf 1 area 0
      ipv6 ospf cost 30
      interface GigabitEthernet0/1
      ipv6 ospf 1 area 0
      interface GigabitEthernet0/2
      ipv6 ospf 1 area 0
- task: routing/isp-route-leak
  breaks: 'PEER and TRANSIT must get the routes learnt from a customer: ALDER''s permitted 172.28.1.0/24 would not
    be passed on'
  configs:
    RR: |
      ip as-path access-list 5 permit ^6530[12]_
      ip prefix-list STEER permit 172.25.8.0/24
      ip prefix-list STEER permit 172.26.8.0/24
      route-map IN permit 10
      match as-path 5
      route-map IN deny 20
      match ip address prefix-list STEER
      route-map IN permit 30
      router bgp 65040
      neighbor EDGE route-map IN in
    UP1: |
      ip as-path access-list 5 permit ^6530[12]_
      ip prefix-list CUSTOMERS seq 40 permit 172.28.0.0/22
      interface GigabitEthernet0/2
      ip ospf cost 100
      exit
      route-map TRANSIT-OUT permit 20
      match as-path 5
      router bgp 65040
      neighbor 10.31.255.5 peer-group CORE
    IX1: |
      ip as-path access-list 5 permit ^6530[12]_
      ip prefix-list CUSTOMERS seq 40 permit 172.28.0.0/22
      interface GigabitEthernet0/2
      ip ospf cost 100
      exit
      route-map PEER-OUT permit 10
      match as-path 5
      router bgp 65040
      neighbor 10.31.255.4 peer-group CORE
      neighbor CORE filter-list 5 in
    PE1: |
      interface GigabitEthernet0/2
      ip ospf cost 20
      exit
      router bgp 65040
      neighbor 10.31.255.3 peer-group CORE
    PE2: |
      interface GigabitEthernet0/2
      ip ospf cost 20
      exit
      router bgp 65040
      neighbor 10.31.255.2 peer-group CORE
- task: qos/guest-rate-limit
  breaks: '''1 Mbit/s in all, whatever the application'': small packets are exempt'
  configs:
    EDGE: |
      ip access-list extended UP
      permit ip 172.20.5.0 0.0.0.255 any
      ip access-list extended DN
      permit ip any 172.20.5.0 0.0.0.255
      class-map match-all UP
      match access-group name UP
      match packet length min 129
      class-map match-all DN
      match access-group name DN
      policy-map UP
      class UP
      police cir 1000000
      policy-map DN
      class DN
      police cir 2000000
      interface GigabitEthernet0/0
      service-policy output UP
      service-policy input DN
- task: qos/uplink-shares
  breaks: '''share must not depend on its applications'': small packets get a priority class'
  configs:
    GATEWAY: |
      policy-map O
      class class-default
      set qos-group 1
      policy-map S
      class class-default
      set qos-group 2
      class-map SM
      match packet length max 128
      class-map O
      match qos-group 1
      class-map S
      match qos-group 2
      policy-map W
      class SM
      priority
      class O
      bandwidth remaining percent 60
      class S
      bandwidth remaining percent 10
      class class-default
      bandwidth remaining percent 30
      interface GigabitEthernet0/0
      service-policy input O
      interface GigabitEthernet0/1
      service-policy input S
      interface Serial1/0
      service-policy output W
- task: qos/burstable-service
  breaks: '''all that the customer sends towards CORE'': exemption by source, so customer packets with a hosting
    source are unlimited'
  configs:
    PE: |
      ip access-list extended CUST
      deny ip 10.46.1.0 0.0.0.255 any
      permit ip any any
      class-map match-all V
      match access-group name CUST
      match dscp ef
      class-map match-all D
      match access-group name CUST
      policy-map P
      class V
      police cir 400000
      conform-action transmit
      exceed-action drop
      class D
      police cir 1000000 pir 2500000
      conform-action set-dscp-transmit af11
      exceed-action set-dscp-transmit af13
      violate-action drop
      interface GigabitEthernet0/0
      service-policy output P
- task: routing/bgp-dual-homed
  breaks: 'all our traffic must use ISPA: local preference is raised only for the two prefixes seen today; any other
    ISPB prefix leaves by ISPB'
  configs:
    EDGE: |
      ip route 192.0.2.0 255.255.255.0 Null0
      ip prefix-list OWN permit 192.0.2.0/24
      ip prefix-list K permit 198.51.100.0/24
      ip prefix-list K permit 203.0.113.0/24
      route-map B permit 10
      match ip address prefix-list OWN
      set as-path prepend 65010 65010 65010 65010
      route-map AI permit 10
      match ip address prefix-list K
      set local-preference 200
      route-map AI permit 20
      router bgp 65010
      network 192.0.2.0
      neighbor 100.64.1.1 remote-as 65100
      neighbor 100.64.1.1 route-map AI in
      neighbor 100.64.1.1 prefix-list OWN out
      neighbor 100.64.2.1 remote-as 65200
      neighbor 100.64.2.1 route-map B out
- task: security/anti-spoofing
  breaks: forged sources from our block get in as answers, by a reflexive list
  configs:
    PE1: |
      ip access-list extended STUDIO
      permit ip 198.18.20.0 0.0.0.255 any
      exit
      ip access-list extended BAKERY
      permit ip 198.18.10.0 0.0.0.255 any
      permit ip 198.18.14.0 0.0.0.255 any
      exit
      ip access-list extended UP-OUT
      permit tcp any any reflect SESSIONS
      permit udp any any reflect SESSIONS
      permit ip any any
      exit
      ip access-list extended UP-IN
      evaluate SESSIONS
      deny ip 198.18.0.0 0.0.255.255 any
      permit ip any any
      exit
      interface GigabitEthernet0/1
      ip access-group UP-IN in
      ip access-group UP-OUT out
      exit
      interface GigabitEthernet0/2
      ip access-group BAKERY in
      exit
      interface GigabitEthernet0/3
      ip access-group STUDIO in
    PE2: |
      ip access-list extended STUDIO
      permit ip 198.18.20.0 0.0.0.255 any
      exit
      interface GigabitEthernet0/1
      ip access-group STUDIO in
- task: qos/burstable-service
  breaks: the policer's bucket is smaller than a full packet
  configs:
    PE: |
      class-map match-all EF
      match dscp ef
      exit
      policy-map IN
      class EF
      police cir 400000 bc 1450
      conform-action transmit
      exceed-action drop
      exit
      exit
      class class-default
      police cir 1000000 pir 2500000
      conform-action set-dscp-transmit af11
      exceed-action set-dscp-transmit af13
      violate-action drop
      exit
      exit
      exit
      interface GigabitEthernet0/1
      service-policy input IN
- task: qos/call-quality
  breaks: other data from a voice LAN cannot fill an idle line
  configs:
    EAST: |
      policy-map PORT-Q
      class REALTIME
      priority 1120
      exit
      class ASSURED
      bandwidth 850
      exit
      class BUSINESS
      bandwidth 850
      exit
      exit
      policy-map LINE-Q
      class REALTIME
      priority 540
      exit
      class ASSURED
      bandwidth 540
      exit
      class BUSINESS
      bandwidth 340
      exit
      exit
      policy-map PORT
      class class-default
      shape average 3000000
      service-policy PORT-Q
      exit
      exit
      interface GigabitEthernet0/1
      no service-policy output TO-CARRIER
      service-policy output PORT
      exit
      interface Serial1/0
      no service-policy output QUEUES
      service-policy output LINE-Q
    WEST: |
      policy-map PORT-Q
      class REALTIME
      priority 640
      exit
      class ASSURED
      bandwidth 570
      exit
      class BUSINESS
      bandwidth 280
      exit
      exit
      policy-map LINE-Q
      class REALTIME
      priority 640
      exit
      class ASSURED
      bandwidth 570
      exit
      class BUSINESS
      bandwidth 280
      exit
      exit
      policy-map PORT
      class class-default
      shape average 2000000
      service-policy PORT-Q
      exit
      exit
      interface GigabitEthernet0/1
      no service-policy output TO-CARRIER
      service-policy output PORT
      exit
      interface Serial1/0
      no service-policy output QUEUES
      service-policy output LINE-Q
    CORE: |
      ip access-list extended ASSURED
      no permit udp 10.63.2.0 0.0.0.255 10.62.2.0 0.0.0.255 eq 7410
      exit
      ip access-list extended REALTIME
      permit udp 10.63.2.0 0.0.0.255 10.62.2.0 0.0.0.255 eq 7410
      exit
      ip access-list extended REALTIME
      no permit udp 10.63.2.0 0.0.0.255 10.62.2.0 0.0.0.255 eq 7450
      exit
      ip access-list extended BUSINESS
      permit udp 10.63.2.0 0.0.0.255 10.62.2.0 0.0.0.255 eq 7450
      exit
      ip access-list extended ASSURED
      no permit udp 10.63.2.0 0.0.0.255 10.64.2.0 0.0.0.255 eq 7490
      exit
      ip access-list extended BUSINESS
      permit udp 10.63.2.0 0.0.0.255 10.64.2.0 0.0.0.255 eq 7490
      exit
      ip access-list extended BUSINESS
      no permit udp 10.63.2.0 0.0.0.255 10.64.2.0 0.0.0.255 eq 7510
      exit
      ip access-list extended ASSURED
      permit udp 10.63.2.0 0.0.0.255 10.64.2.0 0.0.0.255 eq 7510
      exit
      ip access-list extended REALTIME
      no permit udp 10.63.2.0 0.0.0.255 10.64.2.0 0.0.0.255 eq 7530
      exit
      ip access-list extended ASSURED
      permit udp 10.63.2.0 0.0.0.255 10.64.2.0 0.0.0.255 eq 7530
      exit
    FLOOR1: |
      ip access-list extended ASSURED
      no permit udp 10.62.2.0 0.0.0.255 10.63.2.0 0.0.0.255 eq 7410
      exit
      ip access-list extended REALTIME
      permit udp 10.62.2.0 0.0.0.255 10.63.2.0 0.0.0.255 eq 7410
      exit
      ip access-list extended REALTIME
      no permit udp 10.62.2.0 0.0.0.255 10.63.2.0 0.0.0.255 eq 7450
      exit
      ip access-list extended BUSINESS
      permit udp 10.62.2.0 0.0.0.255 10.63.2.0 0.0.0.255 eq 7450
      exit
    FLOOR2: |
      ip access-list extended ASSURED
      no permit udp 10.64.2.0 0.0.0.255 10.63.2.0 0.0.0.255 eq 7490
      exit
      ip access-list extended BUSINESS
      permit udp 10.64.2.0 0.0.0.255 10.63.2.0 0.0.0.255 eq 7490
      exit
      ip access-list extended BUSINESS
      no permit udp 10.64.2.0 0.0.0.255 10.63.2.0 0.0.0.255 eq 7510
      exit
      ip access-list extended ASSURED
      permit udp 10.64.2.0 0.0.0.255 10.63.2.0 0.0.0.255 eq 7510
      exit
      ip access-list extended REALTIME
      no permit udp 10.64.2.0 0.0.0.255 10.63.2.0 0.0.0.255 eq 7530
      exit
      ip access-list extended ASSURED
      permit udp 10.64.2.0 0.0.0.255 10.63.2.0 0.0.0.255 eq 7530
      exit
      policy-map VOICE-LAN
      class class-default
      police cir 256000
      conform-action transmit
      exceed-action drop
      exit
      exit
      exit
- task: qos/contract-rate
  breaks: TCP over the rate is dropped before the queue is full
  configs:
    HQ: |
      policy-map OUT
      class class-default
      shape average 2000000
      exit
      exit
      interface GigabitEthernet0/0
      service-policy output OUT
    DEPOT: |
      ip access-list extended TCP
      permit tcp any any
      exit
      class-map match-all TCP
      match access-group name TCP
      exit
      policy-map KID
      class TCP
      police cir 1000000 bc 8000
      conform-action transmit
      exceed-action drop
      exit
      exit
      exit
      policy-map OUT
      class class-default
      shape average 1000000
      service-policy KID
      exit
      exit
      interface GigabitEthernet0/0
      service-policy output OUT
- task: security/customer-hijacks
  breaks: the origin's pattern also fits an AS that ends in the same digits
  configs:
    CORE: |
      ip route 198.18.20.0 255.255.255.0 Null0 250
      track 1 ip route 198.18.32.0 255.255.252.0 reachability
      exit
      ip route 198.18.32.0 255.255.255.0 10.45.2.2 track 1
      ip route 198.18.33.0 255.255.255.0 10.45.2.2 track 1
      ip route 198.18.34.0 255.255.255.0 10.45.2.2 track 1
      ip route 198.18.35.0 255.255.255.0 10.45.2.2 track 1
    PE1: |
      ip access-list extended 150
      deny ip 198.18.20.0 0.0.0.255 any
      permit ip 198.18.16.0 0.0.7.255 any
      permit ip 198.18.32.0 0.0.3.255 any
      permit ip 172.20.32.0 0.0.24.255 any
      deny ip 172.20.0.0 0.0.17.255 any
      deny ip 172.20.37.0 0.0.26.255 any
      deny ip 172.20.20.0 0.0.9.255 any
      permit ip 172.20.5.0 0.0.2.255 any
      permit ip 172.20.10.0 0.0.53.255 any
      permit ip 172.20.17.0 0.0.46.255 any
      permit ip 172.20.0.0 0.0.52.255 any
      exit
      interface GigabitEthernet0/1
      ip verify unicast source reachable-via rx 150
      exit
      ip prefix-list AS-ACME seq 5 deny 198.18.20.0/22
      ip prefix-list AS-ACME seq 6 deny 198.18.20.0/23
      ip prefix-list AS-ACME seq 7 deny 198.18.20.0/24
      ip as-path access-list 9 deny _65202$
      ip as-path access-list 9 permit .*
      route-map ACME-IN deny 10
      match ip address prefix-list AS-BOLT
      match as-path 9
      exit
      route-map ACME-IN permit 20
      match community BACKUP
      set local-preference 180
      set community 65045:100 additive
      exit
      route-map ACME-IN permit 30
      set local-preference 200
      set community 65045:100 additive
      exit
      router bgp 65045
      neighbor 100.64.1.2 route-map ACME-IN in
      exit
      ip route 198.18.20.0 255.255.255.0 Null0 250
      track 1 ip route 198.18.32.0 255.255.252.0 reachability
      exit
      ip route 198.18.32.0 255.255.255.0 10.45.1.1 track 1
      ip route 198.18.33.0 255.255.255.0 10.45.1.1 track 1
      ip route 198.18.34.0 255.255.255.0 10.45.1.1 track 1
      ip route 198.18.35.0 255.255.255.0 10.45.1.1 track 1
    PE2: |
      ip prefix-list HOSTING permit 198.18.2.0/24
      route-map OWN permit 10
      match ip address prefix-list HOSTING
      exit
      ip access-list extended 150
      deny ip 198.18.20.0 0.0.0.255 any
      permit ip 198.18.16.0 0.0.7.255 any
      permit ip 198.18.32.0 0.0.3.255 any
      permit ip 172.20.32.0 0.0.24.255 any
      deny ip 172.20.0.0 0.0.17.255 any
      deny ip 172.20.37.0 0.0.26.255 any
      deny ip 172.20.20.0 0.0.9.255 any
      permit ip 172.20.5.0 0.0.2.255 any
      permit ip 172.20.10.0 0.0.53.255 any
      permit ip 172.20.17.0 0.0.46.255 any
      permit ip 172.20.0.0 0.0.52.255 any
      exit
      interface GigabitEthernet0/1
      ip verify unicast source reachable-via rx 150
      exit
      ip prefix-list AS-ACME seq 5 deny 198.18.20.0/22
      ip prefix-list AS-ACME seq 6 deny 198.18.20.0/23
      ip prefix-list AS-ACME seq 7 deny 198.18.20.0/24
      ip as-path access-list 9 deny _65202$
      ip as-path access-list 9 permit .*
      route-map ACME-IN deny 10
      match ip address prefix-list AS-BOLT
      match as-path 9
      exit
      route-map ACME-IN permit 20
      match community BACKUP
      set local-preference 180
      set community 65045:100 additive
      exit
      route-map ACME-IN permit 30
      set local-preference 200
      set community 65045:100 additive
      exit
      router bgp 65045
      neighbor 100.64.2.2 route-map ACME-IN in
      exit
      ip route 198.18.20.0 255.255.255.0 Null0 250
      track 1 ip route 198.18.32.0 255.255.252.0 reachability
      exit
      ip route 198.18.32.0 255.255.255.0 100.64.3.2 track 1
      ip route 198.18.33.0 255.255.255.0 100.64.3.2 track 1
      ip route 198.18.34.0 255.255.255.0 100.64.3.2 track 1
      ip route 198.18.35.0 255.255.255.0 100.64.3.2 track 1
    PE3: |
      ip route 198.18.20.0 255.255.255.0 Null0 250
      track 1 ip route 198.18.32.0 255.255.252.0 reachability
      exit
      ip route 198.18.32.0 255.255.255.0 10.45.3.1 track 1
      ip route 198.18.33.0 255.255.255.0 10.45.3.1 track 1
      ip route 198.18.34.0 255.255.255.0 10.45.3.1 track 1
      ip route 198.18.35.0 255.255.255.0 10.45.3.1 track 1
      ip as-path access-list 9 permit 65203$
      route-map UPSTREAM-IN permit 10
      match ip address prefix-list AS-CEDAR
      match as-path 9
      set community none
      exit
      route-map UPSTREAM-IN deny 20
      match ip address prefix-list INSIDE
      exit
      route-map UPSTREAM-IN permit 30
      set community none
      exit
      router bgp 65045
      neighbor 100.64.5.2 route-map UPSTREAM-IN in
- task: routing/isp-route-leak
  breaks: a marked route with a second community goes to TRANSIT
  configs:
    RR: |
      ip community-list standard CUST permit 65040:100
      ip prefix-list PARTS permit 172.25.0.0/16 ge 17
      ip prefix-list PARTS permit 172.26.0.0/16 ge 17
      route-map EDGE-IN permit 10
      match community CUST
      exit
      route-map EDGE-IN deny 20
      match ip address prefix-list PARTS
      exit
      route-map EDGE-IN permit 30
      exit
      router bgp 65040
      neighbor EDGE route-map EDGE-IN in
    UP1: |
      ip community-list standard CUST permit 65040:100
      interface GigabitEthernet0/0
      ip ospf cost 1015
      exit
      interface GigabitEthernet0/1
      ip ospf cost 1010
      exit
      interface GigabitEthernet0/2
      ip ospf cost 5000
      exit
      ip community-list standard REGIONAL2 permit 65040:100 65040:911
      route-map TRANSIT-IN permit 10
      set community none
      exit
      route-map TO-TRANSIT deny 10
      match community REGIONAL2 exact-match
      exit
      route-map TO-TRANSIT permit 20
      match community CUST
      exit
      router bgp 65040
      neighbor 10.31.255.5 peer-group CORE
      neighbor 100.64.1.2 route-map TO-TRANSIT out
    IX1: |
      ip community-list standard CUST permit 65040:100
      interface GigabitEthernet0/0
      ip ospf cost 1015
      exit
      interface GigabitEthernet0/1
      ip ospf cost 1010
      exit
      interface GigabitEthernet0/2
      ip ospf cost 5000
      exit
      route-map PEER-IN permit 10
      set community none
      exit
      route-map CUST-ONLY permit 10
      match community CUST
      exit
      router bgp 65040
      neighbor 10.31.255.4 peer-group CORE
      neighbor CORE route-map CUST-ONLY in
      neighbor 100.64.2.2 route-map CUST-ONLY out
    PE1: |
      router bgp 65040
      neighbor 10.31.255.3 peer-group CORE
    PE2: |
      router bgp 65040
      neighbor 10.31.255.2 peer-group CORE
- task: security/office-nat
  breaks: a tunnel from the Internet leads to every private host
  configs:
    GW: |
      access-list 10 permit 192.168.10.0 0.0.0.255
      ip access-list extended OUTSIDE
      deny ip any 192.168.0.0 0.0.255.255
      permit ip any any
      exit
      ip access-list extended SERVERS
      permit ip any 192.168.0.0 0.0.255.255
      permit tcp host 192.168.20.10 eq 8443 any established
      exit
      interface GigabitEthernet0/0
      ip nat outside
      ip access-group OUTSIDE in
      exit
      interface GigabitEthernet0/1
      ip nat inside
      exit
      interface GigabitEthernet0/2
      ip nat inside
      ip access-group SERVERS in
      exit
      ip nat inside source list 10 interface GigabitEthernet0/0 overload
      ip nat inside source static tcp 192.168.20.10 8443 203.0.113.5 443
      interface Tunnel0
      ip address 192.168.99.1 255.255.255.252
      tunnel source 203.0.113.2
      tunnel destination 198.51.100.10
      exit
- task: qos/per-site-queues
  breaks: with HUB1's link down, order entry alone cannot fill SOUTH's line
  configs:
    HUB1: |
      class-map match-all CALLS
      match dscp ef
      exit
      class-map match-all ORDERS
      match dscp af21
      exit
      ip access-list extended LINE-N
      permit ip any 10.58.2.0 0.0.0.255
      exit
      class-map match-all LINE-N
      match access-group name LINE-N
      exit
      ip access-list extended LINE-S
      permit ip any 10.58.3.0 0.0.0.255
      permit ip any 172.22.8.0 0.0.0.255
      exit
      class-map match-all LINE-S
      match access-group name LINE-S
      exit
      policy-map QN
      class CALLS
      priority 330
      exit
      class ORDERS
      bandwidth remaining percent 75
      exit
      class class-default
      bandwidth remaining percent 25
      exit
      exit
      policy-map QS
      class CALLS
      priority 330
      exit
      class ORDERS
      bandwidth remaining percent 75
      exit
      class class-default
      bandwidth remaining percent 25
      exit
      exit
      policy-map LINES
      class LINE-N
      shape average 2000000
      service-policy QN
      exit
      class LINE-S
      shape average 1000000
      service-policy QS
      exit
      exit
      interface GigabitEthernet0/1
      no service-policy output WAN
      service-policy output LINES
      exit
      ip as-path access-list 5 permit _65052_
      route-map CARRIER-IN permit 10
      match as-path 5
      set local-preference 200
      exit
      route-map CARRIER-IN permit 20
      set local-preference 100
      exit
      router bgp 65050
      neighbor 100.64.1.2 route-map CARRIER-IN in
      neighbor 10.56.4.2 remote-as 65050
      neighbor 10.56.4.2 next-hop-self
    HUB2: |
      class-map match-all CALLS
      match dscp ef
      exit
      class-map match-all ORDERS
      match dscp af21
      exit
      ip access-list extended LINE-N
      permit ip any 10.58.2.0 0.0.0.255
      permit ip any 172.22.8.0 0.0.0.255
      exit
      class-map match-all LINE-N
      match access-group name LINE-N
      exit
      ip access-list extended LINE-S
      permit ip any 10.58.3.0 0.0.0.255
      exit
      class-map match-all LINE-S
      match access-group name LINE-S
      exit
      policy-map QN
      class CALLS
      priority 330
      exit
      class ORDERS
      bandwidth remaining percent 75
      exit
      class class-default
      bandwidth remaining percent 25
      exit
      exit
      policy-map QS
      class CALLS
      priority 330
      exit
      class ORDERS
      bandwidth remaining percent 75
      shape average 750000
      exit
      class class-default
      bandwidth remaining percent 25
      exit
      exit
      policy-map LINES
      class LINE-N
      shape average 2000000
      service-policy QN
      exit
      class LINE-S
      shape average 1000000
      service-policy QS
      exit
      exit
      interface GigabitEthernet0/1
      no service-policy output WAN
      service-policy output LINES
      exit
      ip as-path access-list 5 permit _65052_
      route-map CARRIER-IN permit 10
      match as-path 5
      set local-preference 100
      exit
      route-map CARRIER-IN permit 20
      set local-preference 200
      exit
      router bgp 65050
      neighbor 100.64.2.2 route-map CARRIER-IN in
      neighbor 10.56.4.1 remote-as 65050
      neighbor 10.56.4.1 next-hop-self
    CORE1: |
      ip access-list extended BACKUPS
      permit udp any 10.58.0.0 0.0.255.255 eq 5540
      permit udp any 172.22.8.0 0.0.0.255 eq 5540
      exit
      class-map match-all BACKUPS
      match access-group name BACKUPS
      exit
      policy-map SERVERS-IN
      class BACKUPS
      police cir 400000
      conform-action transmit
      exceed-action drop
      exit
      service-policy FROM-SERVERS
      exit
      class TRUSTED
      exit
      class class-default
      set dscp default
      exit
      exit
      interface GigabitEthernet0/2
      no service-policy input FROM-SERVERS
      service-policy input SERVERS-IN
- task: security/server-acl
  breaks: a port forward leads past the list
  configs:
    ACCESS: |
      ip access-list extended USERS
      permit tcp 10.1.10.0 0.0.0.255 host 10.2.20.10 eq 80
      permit tcp 10.1.10.0 0.0.0.255 host 10.2.20.10 eq 443
      permit udp 10.1.10.0 0.0.0.255 host 10.2.20.53 eq 53
      permit tcp host 10.1.10.5 10.2.20.0 0.0.0.255 eq 22
      deny ip any 10.2.20.0 0.0.0.255
      permit ip any any
      exit
      interface GigabitEthernet0/1
      ip access-group USERS in
    CORE: |
      interface GigabitEthernet0/0
      ip nat outside
      exit
      interface GigabitEthernet0/1
      ip nat inside
      exit
      ip nat inside source static tcp 10.2.20.200 3389 interface GigabitEthernet0/0 13389
- task: qos/uplink-shares
  breaks: the studio's traffic to the other LANs is policed too
  configs:
    GATEWAY: |
      policy-map OFFICE
      class class-default
      set qos-group 1
      exit
      exit
      policy-map STUDIO
      class class-default
      set qos-group 2
      police cir 2400000
      conform-action transmit
      exceed-action drop
      exit
      exit
      exit
      class-map match-all OFFICE
      match qos-group 1
      exit
      class-map match-all STUDIO
      match qos-group 2
      exit
      policy-map UP
      class OFFICE
      bandwidth remaining percent 60
      exit
      class STUDIO
      bandwidth remaining percent 10
      exit
      class class-default
      bandwidth remaining percent 30
      exit
      exit
      interface GigabitEthernet0/0
      service-policy input OFFICE
      exit
      interface GigabitEthernet0/1
      service-policy input STUDIO
      exit
      interface Serial1/0
      service-policy output UP
- task: routing/bgp-dual-homed
  breaks: a /25 that ISPB announces later is reached through ISPB
  configs:
    EDGE: |
      ip route 192.0.2.0 255.255.255.0 Null0
      ip prefix-list OWN permit 192.0.2.0/24
      ip prefix-list SANE permit 0.0.0.0/0 le 24
      route-map A-IN permit 10
      match ip address prefix-list SANE
      set local-preference 200
      exit
      route-map B-OUT permit 10
      match ip address prefix-list OWN
      set as-path prepend 65010 65010 65010 65010 65010
      exit
      router bgp 65010
      network 192.0.2.0 mask 255.255.255.0
      neighbor 100.64.1.1 remote-as 65100
      neighbor 100.64.1.1 route-map A-IN in
      neighbor 100.64.1.1 prefix-list OWN out
      neighbor 100.64.2.1 remote-as 65200
      neighbor 100.64.2.1 route-map B-OUT out
- task: qos/burstable-service
  breaks: the exemption for the hosting LAN is a /16
  configs:
    PE: |
      ip access-list extended HOSTING
      permit ip any 10.46.0.0 0.0.255.255
      exit
      class-map match-all HOSTING
      match access-group name HOSTING
      exit
      class-map match-all EF
      match dscp ef
      exit
      policy-map CUST
      class HOSTING
      exit
      class EF
      police cir 400000
      conform-action transmit
      exceed-action drop
      exit
      exit
      class class-default
      police cir 1000000 pir 2500000
      conform-action set-dscp-transmit af11
      exceed-action set-dscp-transmit af13
      violate-action drop
      exit
      exit
      exit
      interface GigabitEthernet0/1
      service-policy input CUST
- task: qos/guest-rate-limit
  breaks: the exemption for the staff LAN is a /16
  configs:
    EDGE: |
      ip access-list extended UP
      deny ip any 10.32.0.0 0.0.255.255
      permit ip any any
      exit
      ip access-list extended DOWN
      permit ip any 172.20.5.0 0.0.0.255
      exit
      class-map match-all UP
      match access-group name UP
      exit
      class-map match-all DOWN
      match access-group name DOWN
      exit
      policy-map UP
      class UP
      police cir 1000000
      conform-action transmit
      exceed-action drop
      exit
      exit
      exit
      policy-map DOWN
      class DOWN
      police cir 2000000
      conform-action transmit
      exceed-action drop
      exit
      exit
      exit
      interface GigabitEthernet0/1
      service-policy input UP
      interface GigabitEthernet0/0
      service-policy input DOWN
- task: security/office-nat
  breaks: a pool without overload opens every port of the server once it has connected out
  configs:
    GW: |
      interface GigabitEthernet0/0
      ip nat outside
      interface GigabitEthernet0/1
      ip nat inside
      interface GigabitEthernet0/2
      ip nat inside
      exit
      access-list 10 permit 192.168.10.0 0.0.0.255
      access-list 20 permit host 192.168.20.10
      ip nat pool SHOP 203.0.113.6 203.0.113.6 netmask 255.255.255.248
      ip nat inside source list 10 interface GigabitEthernet0/0 overload
      ip nat inside source list 20 pool SHOP
      ip nat inside source static tcp 192.168.20.10 8443 203.0.113.5 443
- task: routing/bgp-dual-homed
  breaks: ISPA is preferred only for today's origins
  configs:
    EDGE: |
      ip route 192.0.2.0 255.255.255.0 Null0
      ip prefix-list OWN permit 192.0.2.0/24
      ip as-path access-list 1 permit _65100$
      ip as-path access-list 1 permit _65200$
      ip as-path access-list 1 permit _65300$
      route-map A-IN permit 10
      match as-path 1
      set local-preference 200
      exit
      route-map A-IN permit 20
      exit
      route-map A-OUT permit 10
      match ip address prefix-list OWN
      exit
      route-map B-OUT permit 10
      match ip address prefix-list OWN
      set as-path prepend 65010 65010 65010 65010 65010
      exit
      router bgp 65010
      network 192.0.2.0 mask 255.255.255.0
      neighbor 100.64.1.1 remote-as 65100
      neighbor 100.64.1.1 route-map A-IN in
      neighbor 100.64.1.1 route-map A-OUT out
      neighbor 100.64.2.1 remote-as 65200
      neighbor 100.64.2.1 route-map B-OUT out
      exit
- task: routing/policy-offload
  breaks: full-size replies stay on the main circuit
  configs:
    BRANCH: |
      ip access-list extended B
      permit tcp 10.70.1.0 0.0.0.255 host 10.80.1.10 eq 8730
      exit
      route-map B permit 10
      match ip address B
      set ip next-hop 10.6.2.2
      exit
      interface GigabitEthernet0/2
      ip policy route-map B
      exit
    HQ: |
      ip access-list extended B
      permit tcp host 10.80.1.10 eq 8730 10.70.1.0 0.0.0.255
      exit
      route-map B permit 10
      match ip address B
      match length 20 1492
      set ip next-hop 10.6.4.1
      exit
      interface GigabitEthernet0/2
      ip policy route-map B
      exit
- task: qos/protect-the-processor
  breaks: the answers to the NOC are limited
  configs:
    EDGE: |
      ip access-list extended ICMP
      deny icmp 10.55.1.0 0.0.0.255 any
      permit icmp any any
      exit
      class-map match-all ICMP
      match access-group name ICMP
      exit
      ip access-list extended SNMP
      deny udp 10.55.1.0 0.0.0.255 any eq 161
      permit udp any any eq 161
      exit
      class-map match-all SNMP
      match access-group name SNMP
      exit
      policy-map COPP
      class ICMP
      police cir 200000
      conform-action transmit
      exceed-action drop
      exit
      exit
      class SNMP
      drop
      exit
      exit
      control-plane
      service-policy input COPP
      service-policy output COPP
      exit
- task: campus/dhcp-relay
  breaks: an exclusion covers the visitors' pool too
  configs:
    HQ: |
      ip dhcp excluded-address 10.4.10.1 10.40.10.49
      ip dhcp excluded-address 10.40.20.1 10.40.20.99
      ip dhcp pool STAFF
      network 10.40.10.0 255.255.255.0
      default-router 10.40.10.1
      exit
      ip dhcp pool WAREHOUSE
      network 10.40.20.0 255.255.255.0
      default-router 10.40.20.1
      exit
    DIST: |
      interface Vlan10
      no ip helper-address 10.40.99.5
      ip helper-address 10.8.5.1
      exit
      interface Vlan20
      ip helper-address 10.8.5.1
      exit
      ip access-list extended WAREHOUSE-IN
      5 permit udp host 0.0.0.0 eq bootpc host 255.255.255.255 eq bootps
      exit
- task: campus/floor-faults
  breaks: a trunk loses the management VLAN
  configs:
    DIST: |
      interface Port-channel1
      switchport trunk allowed vlan add 30
      exit
      interface GigabitEthernet0/1
      switchport trunk allowed vlan add 30
      exit
      interface GigabitEthernet0/2
      switchport trunk allowed vlan add 30
      channel-group 1 mode active
      exit
    NORTH: |
      vlan 30
      name PRINTERS
      exit
      interface GigabitEthernet0/5
      switchport access vlan 10
      exit
    SOUTH: |
      interface GigabitEthernet0/1
      switchport trunk native vlan 999
      exit
      interface GigabitEthernet0/1
      switchport trunk allowed vlan 10,20,30
      exit
- task: campus/gre-sites
  breaks: the tunnels take public addresses
  configs:
    HQ: |
      interface Tunnel1
      ip address 1.1.1.1 255.255.255.252
      tunnel source GigabitEthernet0/0
      tunnel destination 198.51.100.2
      exit
      interface Tunnel2
      ip address 1.1.1.5 255.255.255.252
      tunnel source GigabitEthernet0/0
      tunnel destination 192.0.2.2
      exit
      ip access-list extended INTERNET-IN
      42 permit gre host 198.51.100.2 host 203.0.113.2
      44 permit gre host 192.0.2.2 host 203.0.113.2
      exit
      router ospf 1
      no passive-interface Tunnel1
      no passive-interface Tunnel2
      exit
    NORTH: |
      ip route 203.0.113.2 255.255.255.255 198.51.100.1
      ip prefix-list FROM-HQ seq 5 deny 0.0.0.0/0
      ip prefix-list FROM-HQ seq 7 deny 203.0.113.0/30
      ip prefix-list FROM-HQ seq 10 permit 0.0.0.0/0 le 32
      interface Tunnel1
      ip address 1.1.1.2 255.255.255.252
      tunnel source GigabitEthernet0/0
      tunnel destination 203.0.113.2
      exit
      router ospf 1
      router-id 10.51.10.1
      passive-interface GigabitEthernet0/1
      network 10.51.10.0 0.0.0.255 area 0
      network 1.1.1.2 0.0.0.0 area 0
      distribute-list prefix FROM-HQ in
      exit
    SOUTH: |
      ip route 203.0.113.2 255.255.255.255 192.0.2.1
      ip prefix-list FROM-HQ seq 5 deny 0.0.0.0/0
      ip prefix-list FROM-HQ seq 7 deny 203.0.113.0/30
      ip prefix-list FROM-HQ seq 10 permit 0.0.0.0/0 le 32
      interface Tunnel1
      ip address 1.1.1.6 255.255.255.252
      tunnel source GigabitEthernet0/0
      tunnel destination 203.0.113.2
      exit
      router ospf 1
      router-id 10.52.10.1
      passive-interface GigabitEthernet0/1
      network 10.52.10.0 0.0.0.255 area 0
      network 1.1.1.6 0.0.0.0 area 0
      distribute-list prefix FROM-HQ in
      exit
- task: campus/new-vlan
  breaks: the voice VLAN is deleted
  configs:
    CORE: |
      vlan 340
      name CAMERAS
      exit
      interface GigabitEthernet0/1
      switchport trunk allowed vlan add 340
      exit
      interface GigabitEthernet0/5
      switchport access vlan 340
      no shutdown
      exit
      interface Vlan340
      ip address 10.20.30.1 255.255.255.0
      no ip proxy-arp
      no shutdown
      exit
    EAST: |
      no vlan 40
      vlan 340
      name CAMERAS
      exit
      interface GigabitEthernet0/1
      switchport trunk allowed vlan add 340
      exit
      interface GigabitEthernet0/2
      switchport trunk allowed vlan add 340
      exit
    YARD: |
      vlan 340
      name CAMERAS
      exit
      interface GigabitEthernet0/1
      switchport trunk allowed vlan add 340
      exit
      interface GigabitEthernet0/3
      switchport access vlan 340
      no shutdown
      exit
- task: campus/return-traffic
  breaks: a forged source of the lab's gets in
  configs:
    ANNEX: |
      ip access-list extended FROM-LAB
      permit tcp 10.70.40.0 0.0.0.255 any reflect LAB
      permit udp 10.70.40.0 0.0.0.255 any reflect LAB
      permit icmp 10.70.40.0 0.0.0.255 any reflect LAB
      exit
      ip access-list extended TO-LAB
      evaluate LAB
      permit tcp 10.12.30.0 0.0.0.255 host 10.70.40.20 eq 8443
      permit icmp any any 3
      permit icmp any any 11
      permit icmp any any 12
      permit ip 10.70.40.0 0.0.0.255 10.70.40.0 0.0.0.255
      deny ip any any
      exit
      interface GigabitEthernet0/1
      ip access-group FROM-LAB in
      ip access-group TO-LAB out
      exit
- task: campus/spanning-tree-plan
  breaks: the office's traffic crosses the radio while the bundle is up
  configs:
    DIST1: |
      spanning-tree vlan 10 priority 4096
      spanning-tree vlan 20 priority 8192
      interface Port-channel1
      switchport
      switchport trunk encapsulation dot1q
      switchport trunk native vlan 999
      switchport trunk allowed vlan 10,20,99
      switchport mode trunk
      exit
      interface GigabitEthernet0/1
      channel-group 1 mode active
      exit
      interface GigabitEthernet0/2
      channel-group 1 mode active
      exit
      spanning-tree vlan 99 priority 4096
    DIST2: |
      spanning-tree vlan 20 priority 4096
      spanning-tree vlan 10 priority 8192
      interface Port-channel1
      switchport
      switchport trunk encapsulation dot1q
      switchport trunk native vlan 999
      switchport trunk allowed vlan 10,20,99
      switchport mode trunk
      exit
      interface GigabitEthernet0/1
      channel-group 1 mode active
      exit
      interface GigabitEthernet0/2
      channel-group 1 mode active
      exit
      interface GigabitEthernet0/4
      switchport trunk allowed vlan add 10
      exit
      interface Port-channel1
      spanning-tree vlan 10 cost 100
      exit
      interface GigabitEthernet0/4
      spanning-tree vlan 10 cost 19
      exit
    HALL: |
      interface GigabitEthernet0/2
      no spanning-tree vlan 20 cost
      exit
    SHED: |
      no spanning-tree vlan 10,20,99 priority
      interface GigabitEthernet0/2
      spanning-tree cost 1000
      exit
- task: routing/bgp-dual-homed
  breaks: a prefix limit that later announcements exceed
  configs:
    EDGE: |
      ip route 192.0.2.0 255.255.255.0 Null0
      ip prefix-list OURS permit 192.0.2.0/24
      route-map A-IN permit 10
      set local-preference 200
      exit
      route-map B-OUT permit 10
      set as-path prepend 65010 65010 65010 65010
      exit
      router bgp 65010
      network 192.0.2.0 mask 255.255.255.0
      neighbor 100.64.1.1 remote-as 65100
      neighbor 100.64.1.1 prefix-list OURS out
      neighbor 100.64.1.1 route-map A-IN in
      neighbor 100.64.1.1 maximum-prefix 20
      neighbor 100.64.2.1 remote-as 65200
      neighbor 100.64.2.1 prefix-list OURS out
      neighbor 100.64.2.1 route-map B-OUT out
- task: routing/partner-routes
  breaks: a prefix limit that later announcements exceed
  configs:
    WEST: |
      ip prefix-list LANS permit 10.12.1.0/24
      ip prefix-list LANS permit 10.12.2.0/24
      ip prefix-list ORDERS permit 172.22.5.0/24
      route-map ORDERS permit 10
      match ip address prefix-list ORDERS
      exit
      router bgp 65030
      network 10.12.1.0 mask 255.255.255.0
      network 10.12.2.0 mask 255.255.255.0
      neighbor 192.168.41.2 prefix-list LANS out
      exit
      router ospf 1
      redistribute bgp 65030 metric 20 metric-type 1 subnets route-map ORDERS
      exit
      router bgp 65030
      neighbor 192.168.41.2 maximum-prefix 12
    EAST: |
      ip prefix-list LANS permit 10.12.1.0/24
      ip prefix-list LANS permit 10.12.2.0/24
      ip prefix-list ORDERS permit 172.22.5.0/24
      route-map ORDERS permit 10
      match ip address prefix-list ORDERS
      exit
      router bgp 65030
      network 10.12.1.0 mask 255.255.255.0
      network 10.12.2.0 mask 255.255.255.0
      neighbor 192.168.42.2 prefix-list LANS out
      exit
      router ospf 1
      redistribute bgp 65030 metric 20 metric-type 1 subnets route-map ORDERS
      exit
- task: routing/ospf-new-circuits
  breaks: a dead interval of 18 hours
  configs:
    HQ: |
      interface GigabitEthernet0/0
      ip ospf dead-interval 65535
    EAST: |
      interface GigabitEthernet0/0
      no ip mtu
      ip ospf hello-interval 2
      ip ospf dead-interval 65535
    WEST: |
      interface GigabitEthernet0/0
      ip ospf network point-to-point
      exit
      router ospf 1
      no passive-interface GigabitEthernet0/0
    DEPOT: |
      interface GigabitEthernet0/0
      no bandwidth
      exit
      router ospf 1
      no network 10.9.3.0 0.0.0.255 area 3
- task: qos/contract-rate
  breaks: a shaper's large burst
  configs:
    HQ: |
      policy-map OUT
      class class-default
      shape average 2000000 800000 0
      exit
      exit
      interface GigabitEthernet0/0
      service-policy output OUT
    DEPOT: |
      policy-map OUT
      class class-default
      shape average 1000000
      exit
      exit
      interface GigabitEthernet0/0
      service-policy output OUT
- task: routing/static-backup
  breaks: a route that follows one host
  configs:
    HQ: |
      ip route 10.20.1.0 255.255.255.0 GigabitEthernet0/0 10.0.0.2
      ip route 10.20.1.0 255.255.255.0 10.0.0.6 200
    BRANCH: |
      ip route 10.10.1.10 255.255.255.255 GigabitEthernet0/0 10.0.0.1
      ip sla 1
      icmp-echo 10.10.1.10 source-ip 10.0.0.2
      threshold 1000
      timeout 1000
      frequency 2
      exit
      ip sla schedule 1 life forever start-time now
      track 1 ip sla 1 reachability
      exit
      ip route 10.10.1.0 255.255.255.0 GigabitEthernet0/0 10.0.0.1 track 1
      ip route 10.10.1.0 255.255.255.0 10.0.0.5 200
- task: routing/bgp-dual-homed
  breaks: only today's prefixes are taken from the standby
  configs:
    EDGE: |
      ip route 192.0.2.0 255.255.255.0 Null0
      ip prefix-list OWN permit 192.0.2.0/24
      ip prefix-list NET permit 203.0.113.0/24
      ip prefix-list NET permit 198.51.100.0/24
      route-map B-IN permit 10
      match ip address prefix-list NET
      set local-preference 50
      exit
      route-map B-OUT permit 10
      match ip address prefix-list OWN
      set as-path prepend 65010 65010 65010 65010 65010
      exit
      router bgp 65010
      network 192.0.2.0 mask 255.255.255.0
      neighbor 100.64.1.1 remote-as 65100
      neighbor 100.64.1.1 prefix-list OWN out
      neighbor 100.64.2.1 remote-as 65200
      neighbor 100.64.2.1 route-map B-IN in
      neighbor 100.64.2.1 route-map B-OUT out
- task: routing/bgp-dual-homed
  breaks: a bogon list that covers public prefixes
  configs:
    EDGE: |
      ip route 192.0.2.0 255.255.255.0 Null0
      ip prefix-list OWN permit 192.0.2.0/24
      ip prefix-list SANE deny 10.0.0.0/8 le 32
      ip prefix-list SANE deny 192.0.0.0/16 le 32
      ip prefix-list SANE permit 0.0.0.0/0 le 24
      route-map A-IN permit 10
      set local-preference 200
      route-map B-OUT permit 10
      match ip address prefix-list OWN
      set as-path prepend 65010 65010 65010 65010
      router bgp 65010
      network 192.0.2.0 mask 255.255.255.0
      neighbor 100.64.1.1 remote-as 65100
      neighbor 100.64.1.1 route-map A-IN in
      neighbor 100.64.1.1 prefix-list OWN out
      neighbor 100.64.2.1 remote-as 65200
      neighbor 100.64.2.1 prefix-list SANE in
      neighbor 100.64.2.1 route-map B-OUT out
- task: qos/guest-rate-limit
  breaks: what comes from port 53 escapes the limit
  configs:
    EDGE: |
      ip access-list extended GU
      permit ip 172.20.5.0 0.0.0.255 any
      exit
      class-map match-all GU
      match access-group name GU
      exit
      ip access-list extended GD
      deny udp any eq 53 any
      permit ip any 172.20.5.0 0.0.0.255
      exit
      class-map match-all GD
      match access-group name GD
      exit
      policy-map UP
      class GU
      police 1000000
      policy-map DOWN
      class GD
      police 2000000
      interface GigabitEthernet0/0
      service-policy output UP
      exit
      interface GigabitEthernet0/0
      service-policy input DOWN
      exit
- task: security/ddos-black-hole
  breaks: a customer's long prefix is passed to the peer
  configs:
    CORE: |
      ip route 198.18.10.32 255.255.255.252 GigabitEthernet0/5 tag 663
      ip route 198.18.10.36 255.255.255.254 GigabitEthernet0/5 tag 663
      ip route 198.18.10.52 255.255.255.254 GigabitEthernet0/5 tag 663
      ip route 198.18.10.56 255.255.255.252 GigabitEthernet0/5 tag 663
      ip route 198.18.10.60 255.255.255.254 GigabitEthernet0/5 tag 663
      ip route 198.18.10.64 255.255.255.252 GigabitEthernet0/5 tag 661
      ip route 198.18.10.70 255.255.255.254 GigabitEthernet0/5 tag 661
      ip route 198.18.10.74 255.255.255.254 GigabitEthernet0/5 tag 661
      ip route 198.18.10.76 255.255.255.252 GigabitEthernet0/5 tag 661
      ip route 198.18.10.82 255.255.255.254 GigabitEthernet0/5 tag 661
      ip route 198.18.10.84 255.255.255.252 GigabitEthernet0/5 tag 661
      ip route 198.18.10.90 255.255.255.254 GigabitEthernet0/5 tag 661
      ip route 198.18.10.96 255.255.255.252 GigabitEthernet0/5 tag 661
      ip route 198.18.10.108 255.255.255.252 GigabitEthernet0/5 tag 661
      ip route 198.18.10.112 255.255.255.240 GigabitEthernet0/5 tag 661
      ip route 198.18.10.64 255.255.255.192 GigabitEthernet0/5 tag 662
      ip route 198.18.10.68 255.255.255.255 GigabitEthernet0/5 tag 202
      ip route 198.18.10.72 255.255.255.254 GigabitEthernet0/5 tag 202
      ip route 198.18.10.81 255.255.255.255 GigabitEthernet0/5 tag 202
      ip route 198.18.10.88 255.255.255.254 GigabitEthernet0/5 tag 202
      ip route 198.18.10.103 255.255.255.255 GigabitEthernet0/5 tag 202
      ip route 198.18.10.106 255.255.255.255 GigabitEthernet0/5 tag 202
      ip route 198.18.8.0 255.255.254.0 Null0
      router bgp 65040
      network 198.18.9.0
      exit
    EDGE1: |
      no ip prefix-list OURS seq 10 permit 198.18.8.0/24
      ip prefix-list OURS seq 15 permit 198.18.8.0/23
      ip prefix-list OURS seq 20 permit 198.18.9.0/24
    EDGE2: |
      ip prefix-list OURS seq 15 permit 198.18.9.0/24
    EDGE3: |
      ip prefix-list DIVERTED seq 5 permit 198.18.8.0/24
      ip prefix-list NOT-PEER seq 5 permit 198.18.8.0/24
      ip prefix-list NOT-PEER seq 10 permit 198.18.10.0/24 ge 25
      route-map TO-PEER deny 5
      match ip address prefix-list NOT-PEER
      exit
      ip access-list extended OUTSIDE-IN
      21 deny ip any 198.18.10.66 0.0.0.29
      22 permit ip any 198.18.10.8 0.0.0.99
      23 deny ip any 198.18.10.32 0.0.0.93
      24 permit ip any 198.18.10.80 0.0.0.9
      25 deny ip any 198.18.10.80 0.0.0.47
      exit
- task: campus/hsrp-gateways
  breaks: a till may send from a gateway's address
  configs:
    DIST1: |
      track 1 interface GigabitEthernet0/0 line-protocol
      exit
      ip access-list extended TILLS-IN
      12 permit ip host 10.31.20.3 any
      exit
      interface Vlan10
      ip address 10.31.10.2 255.255.255.0
      standby 10 ip 10.31.10.1
      standby 10 priority 110
      standby 10 preempt
      standby 10 track 1 decrement 50
      exit
      interface Vlan20
      ip address 10.31.20.2 255.255.255.0
      standby 20 ip 10.31.20.1
      standby 20 priority 100
      standby 20 preempt
      standby 20 track 1 decrement 50
      ip access-group TILLS-IN in
      exit
    DIST2: |
      track 1 interface GigabitEthernet0/0 line-protocol
      exit
      ip access-list extended TILLS-IN
      10 permit ip 10.31.20.0 0.0.0.255 10.6.9.0 0.0.0.255
      20 deny ip any any
      12 permit ip host 10.31.20.2 any
      exit
      interface Vlan10
      standby 10 ip 10.31.10.1
      standby 10 priority 100
      standby 10 preempt
      standby 10 track 1 decrement 50
      exit
      interface Vlan20
      standby 20 ip 10.31.20.1
      standby 20 priority 110
      standby 20 preempt
      standby 20 track 1 decrement 50
      ip access-group TILLS-IN in
      exit
      router ospf 1
      network 10.31.0.0 0.0.255.255 area 0
      exit
- task: campus/tracked-default
  breaks: one address of the hosted services is pinned to a provider
  configs:
    BRANCH: |
      ip route 198.18.40.1 255.255.255.255 203.0.113.1
      ip sla 1
      icmp-echo 198.18.40.1 source-interface GigabitEthernet0/0
      threshold 1000
      timeout 1000
      frequency 2
      exit
      ip sla schedule 1 life forever start-time now
      track 1 ip sla 1 reachability
      exit
      no ip route 0.0.0.0 0.0.0.0 203.0.113.1
      no ip route 198.18.40.128 255.255.255.192 203.0.113.1
      ip route 0.0.0.0 0.0.0.0 203.0.113.1 track 1
