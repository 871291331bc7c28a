format: 1
name: format-1
lab: {backend: embedded, provision: boot, clock: fast}
tasks: [./task.json]
seeds: [0]
repeats: 1
agents:
  - {name: reference, kind: reference, solution: model-0001}
  - {name: nothing, kind: noop}
  - {name: absent, kind: reference, solution: model-0002}
  - name: react
    kind: react
    model:
      provider: openai
      name: "${MODEL}"
      base_url: "${MODEL_URL}"
      params: {temperature: 0}
      prices: {prompt: 1, completion: 4}
limits: {steps: 50, seconds: 600}
approval: {writes: high-impact, unattended: true}
metrics: [testcase, command, reasoning, efficiency]
executor: {kind: local, jobs: 2}
harvest: false
