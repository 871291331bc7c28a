"""In the process of a `python` agent: loads the function, and calls it with the episode."""

import asyncio
import importlib
import inspect
import json
import os
import sys
from pathlib import Path
from typing import Any

from orchestrator.rpc.client import Client
from orchestrator.rpc.messages import RpcError


class _Episode:
    """The agent's side of `api.Lab`: all but the scores."""

    def __init__(self, given: dict[str, Any]) -> None:
        self.briefing, self.tools, self.prompts = given["briefing"], given["tools"], given["prompts"]
        self.done = False
        self._steps = self.briefing["limits"]["steps"]
        self._client = Client(Path(os.environ["ANI_SOCKET"]))

    def _call(self, method: str, params: dict[str, Any]) -> dict[str, Any]:
        self._steps -= 1
        try:
            reply: dict[str, Any] = self._client.call(method, **params)
            over = "submitted" in reply
        except RpcError as error:
            reply = {"error": {"code": error.code, "message": error.message}}
            over = isinstance(error.data, dict) and "stop_reason" in error.data
        self.done = self.done or over or self._steps <= 0
        return reply


class Episode(_Episode):
    def call(self, method: str, /, **params: Any) -> dict[str, Any]:
        return self._call(method, params)


class AsyncEpisode(_Episode):
    async def call(self, method: str, /, **params: Any) -> dict[str, Any]:
        return await asyncio.to_thread(self._call, method, params)


def main(reference: str, given: str | None = None) -> None:
    """With nothing `given`, it only loads the function."""
    sys.path.insert(0, str(Path.cwd()))
    module, _, name = reference.partition(":")
    function = getattr(importlib.import_module(module), name)
    inspect.signature(function).bind("episode")
    if given is None:
        return
    known = json.loads(Path(given).read_text())
    if inspect.iscoroutinefunction(function):
        asyncio.run(function(AsyncEpisode(known)))
    else:
        function(Episode(known))


if __name__ == "__main__":
    main(*sys.argv[1:])
