tasks: [./task.yaml]
agents:
  - name: react
    kind: react
    knowledge: true
    model:
      name: "${MODEL}"
      base_url: "${MODEL_URL}"
      api_key_env: MODEL_KEY
      prices: {prompt: 2.5, cached: 0.25, completion: 10}
limits: {cost: 2}
