# The whole suite. The model agents run once a model is named:
#   make bench MODEL=qwen3 MODEL_URL=http://127.0.0.1:8000/v1
# A key, if the endpoint wants one, goes in MODEL_KEY. For Anthropic, add MODEL_PROVIDER=anthropic.
name: full
lab: {backend: embedded, provision: napalm}
tasks: ["*"]  # the forty of the written suite
agents:
  - {name: reference, kind: reference}
  - {name: noop, kind: noop}
  - {name: ansible, kind: ansible}
  - name: single-turn
    kind: single-turn
    model: &model
      provider: "${MODEL_PROVIDER:-openai}"
      name: "${MODEL}"
      base_url: "${MODEL_URL:-}"
      api_key_env: MODEL_KEY
  - name: react
    kind: react
    model: *model
metrics: [testcase, command, reasoning, efficiency]
