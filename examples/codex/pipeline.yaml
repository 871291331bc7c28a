tasks: [../task.yaml]
agents:
  - name: codex
    kind: command
    mcp: true
    empty: [folder, home]
    model: {name: "${MODEL}", base_url: "${MODEL_URL:-}", api: responses, api_key_env: MODEL_KEY}
    command: [codex, exec, --skip-git-repo-check, --sandbox, workspace-write, --model, "{{MODEL_NAME}}",
      -c, web_search=disabled, -c, model_provider=bench,
      -c, 'model_providers.bench={name="bench", base_url="{{MODEL_BASE_URL}}", env_key="MODEL_TOKEN"}',
      -c, 'mcp_servers.netconfbench={url="{{MCP_URL}}", bearer_token_env_var="MCP_TOKEN", required=true}',
      -c, mcp_servers.netconfbench.default_tools_approval_mode=approve,
      -c, mcp_servers.netconfbench.tool_timeout_sec=3600,
      "{{TASK_PROMPT}}"]
