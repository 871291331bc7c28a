# A quick check that the machine and the installation work. Reference scores 1, noop 0.
name: smoke
tasks: [routing/static-backup, security/server-acl, qos/guest-rate-limit]
agents:
  - {name: reference, kind: reference}
  - {name: noop, kind: noop}
