tasks: [../task.yaml]
agents:
  - name: boxed
    kind: container
    image: my-agent
    model: {name: "${MODEL}", base_url: "${MODEL_URL}", api_key_env: MODEL_KEY}
