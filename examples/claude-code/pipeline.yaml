tasks: [../task.yaml]
agents:
  - name: claude-code
    kind: command
    mcp: true
    empty: [folder, home]
    model: {provider: anthropic, name: "${MODEL}", base_url: "${MODEL_URL:-}", api_key_env: MODEL_KEY}
    command: [claude, --print, "{{TASK_PROMPT}}", --model, "{{MODEL_NAME}}",
      --mcp-config, "{{MCP_CONFIG}}", --allowedTools, mcp__netconfbench, --tools, ""]
    runs_programs: false
