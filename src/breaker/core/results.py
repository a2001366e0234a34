"""Reducing a tool's result to what the detectors compare."""

from __future__ import annotations

from breaker.core import failures, noise
from breaker.core.events import Call, Result
from breaker.lean import json
from breaker.lean.digest import digest
from breaker.lean.patterns import pattern

_END_CHARS = 6000
_OWN_DENIALS = ("breaker denied this call", "breaker halted this turn")
_TASK_OVER = pattern(r"""(?:<status>|^\{"status": ?")(?:completed|failed|killed)|\[exited with code""")


def summarise(call: Call, text: str, status: str = "ok") -> Result:
    """`text` is the output without the harness's headers, and `status` one of `Result.status`."""
    if status == "blocked" and any(words in text[:200] for words in _OWN_DENIALS):
        return Result(status="denied")
    ends, middle = _split(text.strip())
    if call.kind in ("read", "edit") and status == "ok":
        # What an editing tool says of a landed edit is no news, however it is worded.
        return Result(digest=digest(ends, middle) if ends and not (call.whole or call.reverses) else "")
    ends = noise.without_colour(ends)
    masked = noise.mask(ends)
    result = Result(status=status, digest=digest(masked, middle) if ends else "", noisy=masked != ends)
    result.timed = result.noisy and noise.has_duration(ends)
    result.excerpt = "" if "\n" in ends else ends
    if call.kind == "wait":
        result.final = status != "ok" or bool(_TASK_OVER.search(ends))
    elif call.kind in ("run", "other") and not call.check and failures.is_pending(ends):
        result.pending = True
    elif status == "failed" or (status == "ok" and call.kind == "run"):
        _diagnose(call, result, ends, failures.without_positions(masked) + middle)
    result.confirms = (
        result.status == "ok" and not result.symptom and failures.confirms(masked.rpartition("\n")[2])
    )
    return result


def text_of(response: object) -> str:
    """The text of a string or of a list of content blocks. Anything else, such as an image, is its JSON."""
    if isinstance(response, list):
        return "\n".join(map(text_of, response))
    if isinstance(response, dict) and isinstance(text := response.get("text"), str):
        return text
    if isinstance(response, str | None):
        return response or ""
    return json.dumps(response, sort_keys=True, default=repr)


def _split(text: str) -> tuple[str, str]:
    """Only the ends of a long output are searched. Its middle has to be equal as it stands."""
    if len(text) <= 2 * _END_CHARS:
        return text, ""
    start = text.rfind("\n", 0, _END_CHARS) + 1 or _END_CHARS
    stop = text.find("\n", -_END_CHARS) + 1 or -_END_CHARS
    return text[:start] + text[stop:], digest(text[start:stop])


def _diagnose(call: Call, result: Result, text: str, essence: str) -> None:
    if call.kind == "edit" and call.paths:
        # What follows the first line quotes the edit, which differs each time.
        result.excerpt = text.partition("\n")[0]
        result.digest = result.symptom = digest(essence.partition("\n")[0], *call.paths)
    elif (line := failures.failure_line(text)) or (result.status == "failed" and text):
        result.excerpt = line or text.rpartition("\n")[2]
        result.symptom = digest(essence)
        result.doubtful = result.status == "ok" and not failures.has_verdict(text)
    elif result.status == "failed" and call.kind == "run" and ">" not in call.label:
        result.symptom = call.key  # unless its output went to a file, where it may well differ
