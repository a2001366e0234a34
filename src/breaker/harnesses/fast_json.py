"""Parsing lines with msgspec, for audits and replay. The CLI has it; a plugin does without."""

from breaker.harnesses import reader

try:
    from msgspec.json import decode
except ImportError:
    from json import loads as decode  # type: ignore[assignment, no-redef, unused-ignore]


def parse_line(raw: bytes) -> reader.Line:
    """As `reader.parse_line`, which gets what msgspec refuses: a BOM, a stray byte, half a surrogate pair."""
    try:
        line = decode(raw)
    except ValueError:
        return reader.parse_line(raw)
    return line if type(line) is dict else reader.parse_line(raw)
