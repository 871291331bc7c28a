tasks: [../task.yaml]
agents:
  - {name: mine, kind: command, command: [python3, agent.py]}
