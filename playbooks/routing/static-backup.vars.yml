devices:
  HQ:
    static_routes:
      - address_families:
          - afi: ipv4
            routes:
              - dest: 10.20.1.0/24
                next_hops:
                  - {forward_router_address: 10.0.0.2}
                  - {forward_router_address: 10.0.0.6, distance_metric: 200}
  BRANCH:
    static_routes:
      - address_families:
          - afi: ipv4
            routes:
              - dest: 10.10.1.0/24
                next_hops:
                  - {forward_router_address: 10.0.0.1}
                  - {forward_router_address: 10.0.0.5, distance_metric: 200}
