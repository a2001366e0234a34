"""Reducing a tool's result to what the detectors compare."""

import re

from breaker.describe import failures, noise, sketches
from breaker.model.calls import Call, Kind, Result, Status
from breaker.model.hashes import digest
from breaker.model.records import compact

_END_CHARS = 6000
_ENDING_CHARS = 200
_TERSE_CHARS = 48
_OWN_DENIALS = ("breaker denied this call", "breaker halted this turn")
_TASK_OVER = re.compile(r"""(?:<status>|^\{"status": ?")(?:completed|failed|killed)|\[exited with code""")


def summarise(call: Call, text: str, status: Status = Status.OK) -> Result:
    """`text` is the output without the harness's headers."""
    if status == Status.BLOCKED and any(words in text[:200] for words in _OWN_DENIALS):
        return Result(status=Status.DENIED)
    text = text.strip()
    if call.kind in (Kind.READ, Kind.EDIT) and status == Status.OK:
        # What an editing tool says of a landed edit is no news, however it is worded.
        if not text or call.whole or call.reverses:
            return Result()
        return Result(digest=digest(text), lines=sketches.of_lines(text) if call.kind == Kind.READ else [])
    if call.idle and status == Status.OK and set(sketches.words(text)) <= set(sketches.words(call.label)):
        return Result(excerpt=text.partition("\n")[0])
    ends, middle = _split(text)
    ends = noise.without_colour(ends)
    masked = noise.mask(_without_echoes(ends, call))
    result = Result(status=status, digest=digest(masked, middle) if ends else "")
    result.lines = sketches.of_lines(masked)
    result.terse = len(masked) < _TERSE_CHARS
    result.timed = masked != ends and noise.has_duration(ends[-_ENDING_CHARS:])
    result.excerpt = "" if "\n" in ends else ends
    if call.kind == Kind.WAIT:
        result.final = status != Status.OK or bool(_TASK_OVER.search(ends))
    elif call.kind in (Kind.RUN, Kind.OTHER) and not call.check and failures.is_pending(ends):
        result.pending = True
    elif status == Status.FAILED or (status == Status.OK and call.kind == Kind.RUN):
        _diagnose(call, result, ends, masked, middle)
    if result.symptom:
        result.shape = sketches.without_numbers(noise.mask(result.excerpt[:_ENDING_CHARS]))
    else:
        result.shape = sketches.without_numbers(masked) if len(masked) <= _ENDING_CHARS else ""
        result.pending |= call.sleeps and not result.final and failures.is_alive(ends)
        result.confirms = status == Status.OK and failures.confirms(masked.rpartition("\n")[2])
    return result


def text_of(response: object) -> str:
    """The text of a string or of a list of content blocks. Anything else, such as an image, is its JSON."""
    if isinstance(response, list):
        return "\n".join(map(text_of, response))
    if isinstance(response, dict) and isinstance(text := response.get("text"), str):
        return text
    if isinstance(response, str | None):
        return response or ""
    return compact(response, sort_keys=True)


def _split(text: str) -> tuple[str, str]:
    """Only the ends of a long output are searched. Its middle has to be equal as it stands."""
    if len(text) <= 2 * _END_CHARS:
        return text, ""
    start = text.rfind("\n", 0, _END_CHARS) + 1 or _END_CHARS
    stop = text.find("\n", -_END_CHARS) + 1 or -_END_CHARS
    return text[:start] + text[stop:], digest(text[start:stop])


def _without_echoes(text: str, call: Call) -> str:
    for argument in call.prose:
        text = text.replace(argument, "")
    return text


def _diagnose(call: Call, result: Result, text: str, masked: str, middle: str) -> None:
    if call.kind == Kind.EDIT and call.paths:
        # What follows the first line quotes the edit, which differs each time.
        result.excerpt = text.partition("\n")[0]
        essence = failures.without_positions(masked.partition("\n")[0])
        result.digest = result.symptom = digest(essence, *call.paths)
    elif (line := failures.failure_line(text)) or (result.status == Status.FAILED and text):
        result.excerpt = line or text.rpartition("\n")[2]
        result.symptom = digest(failures.without_positions(masked) + middle)
        result.doubtful = result.status == Status.OK and not failures.has_verdict(text)
    elif result.status == Status.FAILED and call.kind == Kind.RUN and ">" not in call.label:
        result.symptom = call.key  # unless its output went to a file, where it may well differ
