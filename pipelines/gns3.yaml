# The whole suite on GNS3, with a server of its own in Docker. For your own server or Cisco images, and for
# how long it takes, see docs/gns3.md. Any other pipeline runs there with `make bench LAB=gns3`.
name: gns3
lab: {backend: gns3, provision: napalm}
tasks: ["routing/*", "security/*", "qos/*"]
agents:
  - {name: reference, kind: reference}
  - {name: noop, kind: noop}
  - {name: ansible, kind: ansible}
  - name: react
    kind: react
    model:
      provider: "${MODEL_PROVIDER:-openai}"
      name: "${MODEL}"
      base_url: "${MODEL_URL:-}"
      api_key_env: MODEL_KEY
# On the real clock a trial mostly waits, so many can run side by side.
executor: {jobs: 8}
