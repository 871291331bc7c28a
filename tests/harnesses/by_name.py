"""Runs `inspect eval netconfbench/bench` with a mock model that solves one task and fails another.

Give it examples/task.yaml, in an empty folder. It imports nothing of ours, so it can check a wheel.
"""

import json
import subprocess
import sys
from pathlib import Path

from inspect_ai.log import list_eval_logs, read_eval_log

# Inspect's command line takes no Python objects, so the mock's replies come from a provider of our own.
PROVIDER = """
import sys
from inspect_ai._cli.main import main
from inspect_ai.model import ModelOutput, ModelUsage, modelapi

def reply(messages, *_):
    fix = {"device": "R1", "commands": ["interface Gi0/0", "no shutdown"]}
    acts = len(messages) == 2 and "Give up" not in messages[1].text
    output = ModelOutput.for_tool_call("mock", *(("update_config", fix) if acts else ("submit", {})))
    output.usage = ModelUsage(input_tokens=1, output_tokens=1, total_tokens=2)
    return output

@modelapi(name="scripted")
def scripted():
    from inspect_ai.model._providers.mockllm import MockLLM
    class Scripted(MockLLM):
        def __init__(self, model_name, **given):
            super().__init__(model_name, **given, custom_outputs=reply)
    return Scripted

main()
"""

text = Path(sys.argv[1]).read_text()
Path("solved.yaml").write_text(text)
Path("failed.yaml").write_text(f"{text}hints: {{advice: Give up}}\n")
arguments = ["eval", "netconfbench/bench", "-T", "tasks=./*.yaml", "--model", "scripted/mock"]
subprocess.run(
    [sys.executable, "-c", PROVIDER, *arguments, "--display", "none", "--log-dir", "logs"], check=True
)
[log] = map(read_eval_log, list_eval_logs("logs"))
rewards = {sample.id: next(iter(sample.scores.values())).value for sample in log.samples}
print(json.dumps(rewards))
sys.exit(rewards != {"solved": 1, "failed": 0})
