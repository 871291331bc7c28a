tasks: [../task.yaml]
agents:
  - {name: mine, kind: python, function: "agent:solve"}
