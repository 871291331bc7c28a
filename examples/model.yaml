tasks: [./task.yaml]
agents:
  - name: react
    kind: react
    knowledge: true
    model:
      name: "${MODEL}"
      base_url: "${MODEL_URL}"
      api_key_env: MODEL_KEY
      params: {temperature: 0}
      prices: {prompt: 2.5, completion: 10}
limits: {steps: 30, seconds: 600, tokens: 200000}
