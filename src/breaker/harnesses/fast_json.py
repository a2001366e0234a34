"""Parsing lines with msgspec, for audits and replay. The CLI has it; a plugin does without."""

from collections.abc import Callable
from functools import cache

from breaker.harnesses.reader import Line, parse_line


@cache
def parser(fields: type = dict) -> Callable[[bytes], Line]:
    """As `parse_line`, but it may leave out what the TypedDict `fields` does not name."""
    try:
        from msgspec.json import Decoder
    except ImportError:
        return parse_line
    decode: Callable[[bytes], Line] = Decoder(fields).decode

    def parse(raw: bytes) -> Line:
        try:
            return decode(raw)
        except ValueError:  # another shape, a BOM, a stray byte, half a surrogate pair
            return parse_line(raw)

    return parse
