"""Masking what differs from one run to the next without meaning anything. Other numbers stay."""

import re

_COLOUR = re.compile(r"\x1b\[[0-9;?]{0,20}[A-Za-z]")
_UNIT = r"(?:[mµun]?s|secs?|seconds?|milliseconds?|mins?|minutes?)\b"
_A_DURATION = re.compile(rf"\d ?{_UNIT}")
# `re` skips quickly to a set of characters. So the pattern takes a word's first one, and then the rest.
_NOISE = re.compile(
    r"[0-9a-f](?<![0-9A-Za-z].)(?:"
    r"(?<=\d)(?:"
    r"\d{3}[-/]\d\d[-/]\d\d[T ]\d\d:\d\d(?::\d\d(?:[.,]\d{1,9})?)?"
    r"|\d?:\d\d:\d\d(?:[.,]\d{1,9})?"
    rf"|(?:\d{{0,2}}m ?\d)?\d{{0,11}}+(?:\.\d{{1,12}}+)? ?{_UNIT}"
    r"|[\d,.]{0,12}+k? tokens\b"
    r"|(?<=1)[6-9]\d{8}(?:\d{3}|\.\d{1,9})?\b"  # Unix time
    r"|(?<=0)x[0-9a-fA-F]{6,16}"
    r")"
    r"|[0-9a-f]{7}(?:(?:-[0-9a-f]{4}){3}-[0-9a-f]{12}|[0-9a-f]{4,56}\b(?<!\d{12})|(?<!\d{8})[0-9a-f]{4,56}\b)"
    r")"
)
_ID = re.compile(
    r"[iI](?:(?<![A-Za-z]i)(?<=i)d|(?<![A-Z]I)(?<=I)D|(?<=I)d|(?<=pi)d|(?<=PI)D)[\"']?"
    r"(?:[:=] ?[\"']?[\w-]{1,60}+|(?:[ #]{1,2}[A-Za-z_-]{0,20}+)?\d[\w-]{0,60}+)"
)
_COUNT = r"[\"']?[ :=#]{1,3}\d[\d.]{0,20}+"
_OPAQUE = r"[\"']?[:=] ?[\"']?[\w+/=-]{1,200}+"
_LABELLED = {
    **dict.fromkeys(("process", "ttempt", "etry", "seed", "goroutine", "lapsed"), _COUNT),
    **dict.fromkeys(("_ms", "okens", "tool_uses"), _COUNT),
    **dict.fromkeys(("ursor", "nonce", "etag", "ETag", "age_token", "ageToken"), _OPAQUE),
    **dict.fromkeys(("sh: line ", "node:", "pytest-", "go-build"), r"\d{1,12}"),
    "tmp": r"[\w.]{6,20}+",
    "tasks": r"[/\\]\w{1,40}+",
}
"""The end of a label, in whatever case it begins, and the value that follows it."""
_INCIDENTAL = re.compile(r"(?i)cursor|token|nonce|timeout|yield_time|limit|max_|description|reason|attempt")


def mask(text: str) -> str:
    text = _ID.sub("#", _NOISE.sub("#", text))
    for label, value in _LABELLED.items():
        if label in text:
            text = re.sub(label + value, "#", text)
    return text


def is_incidental(argument: str) -> bool:
    """Whether an argument of this name leaves what is asked about the same."""
    return bool(_INCIDENTAL.search(argument))


def has_duration(text: str) -> bool:
    return bool(_A_DURATION.search(text))


def without_colour(text: str) -> str:
    return _COLOUR.sub("", text) if "\x1b" in text else text
