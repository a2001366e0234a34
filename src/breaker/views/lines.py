"""The shape of every view: lines of text, each with a label beside it."""

from collections.abc import Iterable

from breaker.core.wording import printable
from breaker.lean.record import Record

GAP = 2


class Line(Record):
    label: str = ""
    """Empty for a line that continues the one above."""
    text: str = ""
    tone: str = ""
    """good, warning, bad or quiet. The text says as much without it."""


def labelled(label: str, lines: Iterable[Line]) -> list[Line]:
    return [line.but(label="" if index else label) for index, line in enumerate(lines)]


def indent(lines: list[Line]) -> int:
    """The column in which the texts start."""
    return max((len(line.label) + GAP for line in lines if line.label), default=0)


def as_text(lines: list[Line]) -> str:
    """Without colour or wrapping, for a plugin or an MCP client."""
    column = indent(lines)
    return printable("\n".join((line.label.ljust(column) + line.text).rstrip() for line in lines))
