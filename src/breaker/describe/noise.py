"""Masking what differs from one run to the next without meaning anything. Other numbers stay."""

import re

_COLOUR = re.compile(r"\x1b\[[0-9;?]{0,20}[A-Za-z]")
_UNIT = r"(?:[mµun]?s|secs?|seconds?|milliseconds?|mins?|minutes?)"
_DURATION = rf"(?:\d{{1,3}}m ?)?\d{{1,12}}+(?:\.\d{{1,12}}+)? ?{_UNIT}\b"
_A_DURATION = re.compile(_DURATION)
_NOISE = re.compile(
    r"(?<![0-9A-Za-z])(?=[0-9a-f])(?:"
    r"\d{4}[-/]\d\d[-/]\d\d[T ]\d\d:\d\d(?::\d\d(?:[.,]\d{1,9})?)?"
    r"|\d{1,2}:\d\d:\d\d(?:[.,]\d{1,9})?"
    rf"|{_DURATION}"
    r"|1[6-9]\d{8}(?:\d{3}|\.\d{1,9})?\b"  # Unix time
    r"|0x[0-9a-fA-F]{6,16}"
    r"|[0-9a-f]{8}(?:-[0-9a-f]{4}){3}-[0-9a-f]{12}"
    r"|(?=\d{0,63}[a-f])[0-9a-f]{12,64}\b"
    r")"
)
_LABELLED = re.compile(
    r"(?:(?:pid|PID|process|[Aa]ttempt|[Rr]etry|seed|goroutine|[Ee]lapsed|duration_ms)"
    r"[\"']?[ :=#]{1,3}\d[\d.]{0,20}+"
    r"|(?:(?<![A-Za-z])id|(?<![A-Z])ID|Id)[\"']?"
    r"(?:[:=] ?[\"']?[\w-]{1,60}+|(?:[ #]{1,2}[A-Za-z_-]{0,20}+)?\d[\w-]{0,60}+)"
    r"|sh: line \d{1,9}|node:\d{1,9}|pytest-\d{1,9}|go-build\d{1,12}|tmp[\w.]{6,20}+|tasks[/\\]\w{1,40}+)"
)


def mask(text: str) -> str:
    return _LABELLED.sub("#", _NOISE.sub("#", text))


def has_duration(text: str) -> bool:
    return bool(_A_DURATION.search(text))


def without_colour(text: str) -> str:
    return _COLOUR.sub("", text) if "\x1b" in text else text
