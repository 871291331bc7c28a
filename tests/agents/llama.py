"""A small real model, served by llama.cpp on loopback."""

import contextlib
import json
import os
import shutil
import socket
import subprocess
import time
from pathlib import Path

import httpx2
import numpy as np

from tests.engine import cached
from tests.support import need

MODEL = "HuggingFaceTB/SmolLM2-360M-Instruct"

# The model's own template drops tools. This one is in the style that llama.cpp parses tool calls from.
TEMPLATE = """\
{%- for message in messages %}
{{- '<|im_start|>' + ('user' if message.role == 'tool' else message.role) + '\\n' }}
{%- if message.role == 'tool' %}
{{- '<tool_response>\\n' + message.content + '\\n</tool_response>' }}
{%- else %}
{{- message.content or '' }}
{%- endif %}
{%- if loop.first and tools %}
{{- '\\n\\n<tools>\\n' }}
{%- for tool in tools %}{{- (tool | tojson) + '\\n' }}{%- endfor %}
{{- '</tools>\\nCall a tool like this:\\n<tool_call>\\n{"name": "' + tools[0].function.name }}
{{- '", "arguments": {}}\\n</tool_call>' }}
{%- endif %}
{%- for call in message.tool_calls or [] %}
{{- '<tool_call>\\n{"name": "' + call.function.name + '", "arguments": ' }}
{{- (call.function.arguments | tojson) + '}\\n</tool_call>' }}
{%- endfor %}
{{- '<|im_end|>\\n' }}
{%- endfor %}
{%- if add_generation_prompt %}{{- '<|im_start|>assistant\\n' }}{%- endif %}
"""


@contextlib.contextmanager
def serve(folder):
    """The URL of a server of MODEL, or of the GGUF file that LLM_GGUF names."""
    model = os.environ.get("LLM_GGUF") or cached(f"{MODEL.partition('/')[2]}-Q8_0.gguf", _convert)
    with socket.create_server(("127.0.0.1", 0)) as probe:
        port = probe.getsockname()[1]
    command = ["setpriv", "--pdeathsig", "KILL", "nice", _server(), "--model", model, "--jinja", "--offline"]
    command += ["--host", "127.0.0.1", "--port", str(port), "--ctx-size", "8192", "--parallel", "1"]
    command += [] if os.environ.get("LLM_GGUF") else ["--chat-template", TEMPLATE]
    command += ["--threads", os.environ.get("LLM_THREADS", "1")]
    with (
        (folder / "llama.log").open("wb") as log,
        subprocess.Popen(command, stdout=log, stderr=log) as server,
    ):
        try:
            _await_health(server, f"http://127.0.0.1:{port}/health", folder / "llama.log")
            yield f"http://127.0.0.1:{port}/v1"
        finally:
            server.kill()


def _server():
    if found := shutil.which("llama-server"):
        return found
    need(shutil.which("micromamba"), "llama.cpp's llama-server on PATH, or micromamba to install it")
    install = ["micromamba", "create", "--quiet", "--yes", "--channel", "conda-forge", "llama.cpp=*=cpu*"]
    return (
        cached("llama", lambda path: subprocess.run([*install, "-p", path], check=True)) / "bin/llama-server"
    )


def _await_health(server, url, log):
    deadline = time.monotonic() + 600
    while server.poll() is None and time.monotonic() < deadline:
        with contextlib.suppress(httpx2.HTTPError):
            if httpx2.get(url).status_code == 200:
                return
        time.sleep(0.5)
    raise AssertionError(log.read_text()[-2000:])


def _convert(target):
    import gguf
    from huggingface_hub import hf_hub_download

    config, tokenizer, weights = (
        Path(hf_hub_download(MODEL, name)) for name in ("config.json", "tokenizer.json", "model.safetensors")
    )
    config = json.loads(config.read_text())
    writer = gguf.GGUFWriter(target.with_suffix(".part"), "llama")
    _describe(writer, config, json.loads(tokenizer.read_text()))
    names = gguf.get_tensor_name_map(gguf.MODEL_ARCH.LLAMA, config["num_hidden_layers"])
    heads = {"q_proj": config["num_attention_heads"], "k_proj": config["num_key_value_heads"]}
    for name, tensor in _tensors(weights):
        if count := heads.get(name.split(".")[-2]):
            # llama.cpp rotates neighbouring pairs, where the checkpoint rotates halves.
            tensor = tensor.reshape(count, 2, -1, tensor.shape[1]).swapaxes(1, 2).reshape(tensor.shape)
        kind = gguf.GGMLQuantizationType.Q8_0 if tensor.ndim == 2 else gguf.GGMLQuantizationType.F32
        name = names.get_name(name, try_suffixes=(".weight",))
        writer.add_tensor(name, gguf.quantize(tensor, kind), raw_dtype=kind)
    writer.write_header_to_file()
    writer.write_kv_data_to_file()
    writer.write_tensors_to_file()
    writer.close()
    target.with_suffix(".part").rename(target)


def _describe(writer, config, tokenizer):
    writer.add_name(MODEL)
    writer.add_context_length(config["max_position_embeddings"])
    writer.add_embedding_length(config["hidden_size"])
    writer.add_block_count(config["num_hidden_layers"])
    writer.add_feed_forward_length(config["intermediate_size"])
    writer.add_head_count(config["num_attention_heads"])
    writer.add_head_count_kv(config["num_key_value_heads"])
    writer.add_rope_freq_base(config["rope_theta"])
    writer.add_layer_norm_rms_eps(config["rms_norm_eps"])
    vocabulary, merges = tokenizer["model"]["vocab"], tokenizer["model"]["merges"]
    tokens = sorted(vocabulary, key=vocabulary.get)
    special = {token["content"] for token in tokenizer["added_tokens"]}
    writer.add_tokenizer_model("gpt2")
    writer.add_tokenizer_pre("smollm")
    writer.add_token_list(tokens)
    writer.add_token_types([3 if token in special else 1 for token in tokens])
    writer.add_token_merges([merge if isinstance(merge, str) else " ".join(merge) for merge in merges])
    writer.add_bos_token_id(config["bos_token_id"])
    writer.add_eos_token_id(config["eos_token_id"])
    writer.add_add_bos_token(False)


def _tensors(path):
    """NumPy has no bfloat16, which is the top half of a float32."""
    data = np.memmap(path, mode="r")
    start = 8 + int.from_bytes(data[:8].tobytes(), "little")
    for name, entry in json.loads(data[8:start].tobytes()).items():
        if name != "__metadata__":
            assert entry["dtype"] == "BF16"
            first, last = (start + offset for offset in entry["data_offsets"])
            halves = np.array(data[first:last]).view(np.uint16)
            yield name, (halves.astype(np.uint32) << 16).view(np.float32).reshape(entry["shape"])
