"""ISO 8601 times."""

from datetime import UTC, datetime

_LATEST = 2**35  # the year 3058; formatting fails near the end of the calendar


def parse_time(text: object) -> float:
    """Seconds since the epoch; 0 for a missing or broken time."""
    try:
        at = datetime.fromisoformat(text).timestamp() if isinstance(text, str) else 0.0
    except ValueError, OverflowError:
        return 0.0
    return at if 0 < at < _LATEST else 0.0


def format_time(at: float) -> str:
    return datetime.fromtimestamp(at, UTC).isoformat(timespec="milliseconds").replace("+00:00", "Z")
