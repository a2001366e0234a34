"""Telling from its words whether output shows a failure. Exit codes get lost in pipes and scripts."""

import re

from breaker.describe import sketches

_VERDICT = re.compile(
    r"(?m)\bFAIL|\b[1-9]\d{0,9} (?:failed|failing|failures?|errors?)\b|^not ok|^Traceback|[✗✘❌]"
    r"|\d: (?:fatal )?error|error(?:\[E| TS)\d"
)
_COMPLAINT = re.compile(
    r"(?:Error|Exception)(?::|$)|\b(?:error|ERROR|fatal|panic)[:\]]|^ERROR\b|^E  |ERR!"
    r"|(?<!\b0 )\b[Ff]ailed\b(?!: 0|=0)|not found|No such file|[Pp]ermission denied|Segmentation fault"
    r"|refused|timed out|panicked"
)
# Searching for plain words first spares most lines the two patterns.
_HINT = re.compile(
    r"rror|ERR|ail|FAIL|xception|fatal|panic|not |No such|denied|fault|refused|timed|Trace|E  |[✗✘❌]"
)
_PASSED_TEST = re.compile(r"^(?:[✓✔]|ok\b|PASS|--- PASS)|\.\.\. ok$|\bPASSED\b")
_SUCCESS = frozenset(
    b"ok pass passed passing success successful successfully succeeded done finished built compiled clean "
    b"created updated saved wrote written generated started restarted deployed formatted unchanged healthy "
    b"background".split()
)
_NOTHING_WRONG = re.compile(r"[Nn]o (?:issues|errors|problems)|0(?<!\d0) (?:errors|failures|failed)|✓|✔|✅")
_PENDING = re.compile(r"\b(?:pending|queued|in[ _]progress|still running)\b")
_PENDING_HINTS = ("pending", "queued", "progress", "still running")
_ALIVE = re.compile(r"(?i)(?<!not )(?<!longer )\b(?:running|pending|queued|in[ _]progress|timed_out)\b")
_POSITION = re.compile(r", line \d++|: line \d++|\.(?<=[A-Za-z].)[a-z]{1,4}(?::\d++){1,2}|\(\d++,\d++\)")
_MAX_LINE_CHARS = 400
_ENDING_CHARS = 200
_MAX_STATUS_CHARS = 4000


def failure_line(text: str) -> str:
    """The last line that shows a failure. A mere complaint is overruled by a success after it."""
    lines = text.split("\n")
    complaint = None
    for index in reversed(range(len(lines))):
        if not _HINT.search(lines[index], 0, _MAX_LINE_CHARS):
            continue
        line = lines[index][:_MAX_LINE_CHARS].strip()
        if _VERDICT.search(line):
            return line if complaint is None else lines[complaint].strip()
        if complaint is None and _COMPLAINT.search(line) and not _PASSED_TEST.search(line):
            complaint = index
    if complaint is None:
        return ""
    line = lines[complaint].strip()
    return "" if confirms("\n".join(lines[complaint + 1 :])) and not line.startswith("ERROR: ") else line


def is_pending(text: str) -> bool:
    """Whether it is the status of work that is under way, with nothing failed so far."""
    status = text.lower() if len(text) <= _MAX_STATUS_CHARS else ""
    may_be = any(hint in status for hint in _PENDING_HINTS)
    return may_be and bool(_PENDING.search(status)) and not failure_line(text)


def is_alive(text: str) -> bool:
    """Whether the answer to a wait says that what it waits for goes on."""
    return bool(_ALIVE.search(text, 0, _MAX_LINE_CHARS))


def has_verdict(text: str) -> bool:
    return any(map(_VERDICT.search, filter(_HINT.search, text.split("\n"))))


def without_positions(text: str) -> str:
    """An edit moves the lines of a traceback, and the failure is still the same."""
    return _POSITION.sub("", text)


def confirms(text: str) -> bool:
    """Whether the output ends by saying that all went well, or that the work goes on elsewhere."""
    ending = text[-_ENDING_CHARS:]
    return not _SUCCESS.isdisjoint(sketches.words(ending)) or bool(_NOTHING_WRONG.search(ending))
