devices:
  HUB:
    rip: {networks: [172.20.0.0, 192.168.11.0, 192.168.12.0], originate_default: true}
  NORTH:
    rip: {networks: [172.20.0.0, 192.168.11.0]}
  SOUTH:
    rip: {networks: [172.20.0.0, 192.168.12.0]}
