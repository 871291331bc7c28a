"""What a failed request means. Providers' statuses differ, so their words are read too."""

import json
import re
import time
from collections.abc import Mapping
from email.utils import mktime_tz, parsedate_tz
from typing import Any, Literal

from orchestrator.agents.specs import ModelSpec
from orchestrator.errors import EndpointError

Kind = Literal[
    "passing",
    # Passes too, but by the minute.
    "quota",
    # Nothing came for `timeout` seconds.
    "silence",
    # The model did reply, with a call that the server could not parse.
    "garbled",
    "context_limit",
    "refusal",
    # Of this request, or of the pipeline's settings in it.
    "rejected",
    "lasting",
]


def _words(*patterns: str) -> re.Pattern[str]:
    return re.compile("|".join(patterns), re.IGNORECASE)


_GARBLED = _words("Failed to parse input at pos", "error parsing tool call", "tool_use_failed")
_NO_CREDIT = _words("insufficient_quota", "credit balance is too low", "insufficient (balance|credits)")
_QUOTA = _words("rate_limit", "tokens per min")
_FILTERED = _words(
    "content_filter", "Policy_?Violation", r"\b(bio|cyber)_policy", "(prompt|input) was flagged"
)
_OVERFLOW = _words(
    "context[ _](length|window|size|limit)",
    "maximum (model|prompt) length",
    "(prompt|input) is too long",
    "request_too_large",
    "exceeds the maximum number of tokens",
    "max_model_len",
)
_CAP_TOO_HIGH = _words(
    r"max_\w*tokens\b.{0,60}(too large|> \d|cannot be greater|less than or equal|exceed|valid range)",
    r"[1-9]\d* in the (completion|output)",
    r"requested [1-9]\d* output tokens",
)
_STATUS_OF_TYPE = {"invalid_request_error": 400, "invalid_prompt": 400, "overloaded_error": 529}


class ModelError(EndpointError):
    def __init__(self, cause: str, cure: str) -> None:
        super().__init__(cause, cure)
        self.cause = cause
        self.cure = cure

    def __str__(self) -> str:
        return f"{self.cause} ({self.cure})"


class Fault(Exception):
    """`status` is 0 when no answer came."""

    def __init__(
        self, status: int, body: str, headers: Mapping[str, str] | None = None, kind: Kind | None = None
    ) -> None:
        super().__init__(status, body)
        self.status = status
        self.body = body
        self.retry_after = _retry_after((headers or {}).get("retry-after", "").strip())
        self.kind = kind or _kind(status, body[:10_000])
        self.attempts = 1

    def __str__(self) -> str:
        text = " ".join(self.body[:2000].split())[:400]
        return f"HTTP {self.status}: {text}" if self.status else text

    @property
    def cap_too_high(self) -> bool:
        """Whether the request would do with a lower cap on the reply's length."""
        return self.kind in ("rejected", "context_limit") and bool(_CAP_TOO_HIGH.search(self.body[:10_000]))

    def rejects(self, field: str) -> bool:
        return self.kind == "rejected" and bool(re.search(rf"""['"`]{field}\b|\b{field}['"`:]""", self.body))

    def cure(self, model: ModelSpec, key_variable: str | None) -> str:
        if self.status == 402 or _NO_CREDIT.search(self.body):
            return "add credit to the account"
        if self.kind == "quota":
            return "lower the model's max_concurrent, raise the account's quota, or resume the run later"
        if self.kind == "silence":
            return "raise the model's timeout"
        if self.status in (401, 403):
            return f"check the key in {key_variable}" if key_variable else "name a key in api_key_env"
        if self.kind == "rejected" and model.api == "chat" and "v1/responses" in self.body:
            return "give the model `api: responses`"
        if self.status in (404, 405):
            return "check the model's name, its api, and base_url, which usually ends in /v1"
        if self.kind in ("rejected", "context_limit"):
            return self._cure_in_request(model)
        if self.kind == "lasting" and not self.status:
            return "set max_tokens in the model's params"
        return "check base_url, or resume the run later"

    def _cure_in_request(self, model: ModelSpec) -> str:
        if self.cap_too_high:
            return "lower max_tokens in params, or give the server a longer context window"
        if "max_tokens" in model.params and "max_completion_tokens" in self.body:
            return "in params, write max_completion_tokens for max_tokens"
        if named := [name for name in model.params if name in self.body]:
            return f"remove {named[0]} from the model's params, or mend its value"
        if re.search(r"\bstream", self.body):
            return "give the model `stream: false`"
        return "check the model's name and params; if the server has no tool calls, give react `tools: text`"


def reported(error: Any, headers: Mapping[str, str] | None = None) -> Fault:
    """An error that came inside an answer of status 200."""
    about = error if isinstance(error, dict) else {}
    code, name = about.get("code"), about.get("type")
    status = _STATUS_OF_TYPE.get(str(code)) or _STATUS_OF_TYPE.get(str(name)) or 500
    if isinstance(code, int) and 400 <= code < 600:
        status = code
    return Fault(status, json.dumps({"type": "error", "error": error}), headers)


def _kind(status: int, body: str) -> Kind:
    if status in (400, 500) and _GARBLED.search(body):
        return "garbled"
    if status == 429 and "insufficient_quota" in body:
        return "lasting"
    if status in (429, 529) or (status in (413, 500) and _QUOTA.search(body)):
        return "quota"
    if status in (400, 403, 500) and _FILTERED.search(body):
        return "refusal"
    if status == 413 or (status in (400, 422, 500) and _OVERFLOW.search(body)):
        return "context_limit"
    if status in (0, 200, 408, 409, 425) or status >= 500:
        return "passing"
    return "rejected" if status in (400, 403, 404, 405, 422) else "lasting"


def _retry_after(value: str) -> float | None:
    if re.fullmatch(r"[0-9]+(\.[0-9]+)?", value):
        return float(value)
    date = parsedate_tz(value)
    return max(0, mktime_tz(date) - time.time()) if date and 1970 < date[0] < 9999 else None
