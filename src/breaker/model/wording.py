"""Numbers, times and other people's text, as they appear in messages."""

import re

from breaker.model.secrets import scrub

_CONTROL = re.compile("[\x00-\x08\x0b-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069\ud800-\udfff]")
_UNITS = (("day", 86400), ("hour", 3600), ("minute", 60), ("second", 1))
# Scrubbing comes before cutting, and must see enough to know a secret that the cut would split.
_SCRUBBED_CHARS = 8000


def printable(text: str) -> str:
    """Without the characters that drive a terminal. Tabs and line breaks stay."""
    return _CONTROL.sub("\ufffd", text.replace("\r\n", "\n"))


def quote(text: str, limit: int = 100) -> str:
    """A short, scrubbed, one-line excerpt."""
    return cut(" ".join(printable(scrub(text[:_SCRUBBED_CHARS])).split()), limit)


def ending_in(line: str) -> str:
    """The end of a sentence, with a quoted line if there is one."""
    return f': "{line}".' if line else "."


def cut(text: str, limit: int) -> str:
    return text if len(text) <= limit else text[: limit - 1] + "…"


def count(number: int, noun: str) -> str:
    return f"{number:,} {noun}{'' if number == 1 else 's'}"


def tokens(number: float) -> str:
    if number >= 999_500:
        return f"{number / 1e6:.3g}M" if number < 1e9 else f"{number / 1e6:,.0f}M"
    return f"{number / 1e3:.3g}k" if number >= 1000 else f"{number:.0f}"


def dollars(usd: float) -> str:
    return f"${usd:,.2f}"


def duration(seconds: float) -> str:
    """In the largest unit that fits: "3 hours"."""
    noun, size = next((unit for unit in _UNITS if seconds >= unit[1]), _UNITS[-1])
    return count(int(max(seconds, 0) // size), noun)
