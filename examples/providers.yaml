tasks: [./task.yaml]
agents:  # One whose model's variable is unset is skipped.
  - {name: openai, kind: react, model: {name: "${OPENAI_MODEL}", params: {reasoning_effort: high}}}
  - {name: anthropic, kind: react, model: {provider: anthropic, name: "${ANTHROPIC_MODEL}"}}
  - {name: azure, kind: react, model: {name: "${AZURE_DEPLOYMENT}", api_key_env: AZURE_OPENAI_API_KEY,
     base_url: "https://${AZURE_RESOURCE}.openai.azure.com/openai/v1", api: responses}}
  - {name: gemini, kind: react, model: {name: "${GEMINI_MODEL}", api_key_env: GEMINI_API_KEY,
     base_url: "https://generativelanguage.googleapis.com/v1beta/openai"}}
  - {name: grok, kind: react, model: {name: "${XAI_MODEL}", api_key_env: XAI_API_KEY,
     base_url: "https://api.x.ai/v1"}}
  - {name: deepseek, kind: react, model: {name: "${DEEPSEEK_MODEL}", api_key_env: DEEPSEEK_API_KEY,
     base_url: "https://api.deepseek.com/v1"}}
  - {name: mistral, kind: react, model: {name: "${MISTRAL_MODEL}", api_key_env: MISTRAL_API_KEY,
     base_url: "https://api.mistral.ai/v1"}}
  - {name: groq, kind: react, model: {name: "${GROQ_MODEL}", api_key_env: GROQ_API_KEY,
     base_url: "https://api.groq.com/openai/v1", max_concurrent: 1}}
  - {name: openrouter, kind: react, model: {name: "${OPENROUTER_MODEL}", api_key_env: OPENROUTER_API_KEY,
     base_url: "https://openrouter.ai/api/v1"}}
  # Start vLLM with --enable-auto-tool-choice and a --tool-call-parser, and llama.cpp with --jinja.
  - {name: vllm, kind: react, model: {name: "${VLLM_MODEL}", base_url: "http://127.0.0.1:8000/v1"}}
  # Start Ollama with OLLAMA_CONTEXT_LENGTH=65536 or so. Its default window can be as short as 4,096 tokens.
  - {name: ollama, kind: react, model: {name: "${OLLAMA_MODEL}", base_url: "http://127.0.0.1:11434/v1"}}
