"""Reducing a tool's result to what the detectors compare."""

from __future__ import annotations

from breaker.core.events import Call, Result
from breaker.lean import json
from breaker.lean.digest import digest


def summarise(call: Call, text: str, status: str = "ok") -> Result:
    """`text` is the output without the harness's headers, and `status` one of `Result.status`."""
    return Result(status=status, digest=digest(text), excerpt=text[-200:])


def text_of(response: object) -> str:
    """The text of a string or of a list of content blocks. Anything else, such as an image, is its JSON."""
    if isinstance(response, list):
        return "\n".join(map(text_of, response))
    if isinstance(response, dict) and isinstance(text := response.get("text"), str):
        return text
    if isinstance(response, str | None):
        return response or ""
    return json.dumps(response, sort_keys=True, default=repr)
