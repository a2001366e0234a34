"""Times as people type them and read them."""

import re
import time

from breaker.errors import BreakerError
from breaker.model.times import parse_time
from breaker.model.wording import duration, quote

_UNITS = {
    name: seconds
    for names, seconds in (
        ("s sec secs second seconds", 1),
        ("m min mins minute minutes", 60),
        ("h hr hrs hour hours", 3600),
        ("d day days", 86400),
        ("w week weeks", 7 * 86400),
    )
    for name in names.split()
}
_PART = r"([0-9]{1,6}(?:\.[0-9]{1,6})?) ?([a-z]++) ?"
_DAYS_BACK = {"today": 0, "yesterday": 1}


def parse_duration(text: str) -> float:
    """Seconds, from "30m", "1h30m" or "2 days"."""
    if not (seconds := _seconds(text)):
        raise BreakerError(f"'{quote(text, 40)}' is not a duration. Write it like 90s, 30m, 1h30m or 2d.")
    return seconds


def parse_since(text: str | None, now: float) -> float:
    """The moment that a `--since` names; 0 without one. A date or time with no zone is local."""
    if text is None:
        return 0.0
    if (days := _DAYS_BACK.get(text.strip().lower())) is not None:
        year, month, day = time.localtime(now)[:3]
        return time.mktime((year, month, day - days, 0, 0, 0, 0, 0, -1))
    if seconds := _seconds(text):
        return now - seconds
    if not (at := parse_time(text.strip())):
        raise BreakerError(
            f"'{quote(text, 40)}' is not a time. Write it like 12h, 7d, today, yesterday, "
            "2026-03-01 or 2026-03-01T09:30."
        )
    return at


def ago(at: float, now: float) -> str:
    return f"{duration(now - at)} ago" if now - at >= 1 else "just now"


def moment(at: float, now: float) -> str:
    """Local time in at most 12 columns: "Mar 01 09:30", or the date alone in another year."""
    if not at:
        return "-"
    local = time.localtime(at)
    return time.strftime("%b %d %H:%M" if local.tm_year == time.localtime(now).tm_year else "%Y-%m-%d", local)


def _seconds(text: str) -> float:
    text = text.strip().lower()
    parts = re.findall(_PART, text) if re.fullmatch(f"(?:{_PART})++", text) else []
    if any(unit not in _UNITS for _, unit in parts):
        return 0
    return sum(float(number) * _UNITS[unit] for number, unit in parts)
