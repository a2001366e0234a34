"""Text for a screen. A view gives `Line`s, or `Row`s that fit a width; rich would take seconds over many."""

import re
from collections.abc import Iterable
from dataclasses import dataclass, replace
from unicodedata import combining, east_asian_width

from breaker.model.wording import printable

Span = tuple[str, str]
"""Text and its tone: good, warning, bad, quiet, strong, accent or none. The text says as much without it."""
Row = list[Span]

GAP = 2
_NARROWEST = 20
_WORD = re.compile("[^ ]+ *")
_WORD_OR_COMMAND = re.compile("(?:`[^`]{1,300}`|[^ ])++ *")


@dataclass(kw_only=True)
class Line:
    label: str = ""
    """Empty for a line that continues the one above."""
    text: str = ""
    tone: str = ""


def labelled(label: str, lines: Iterable[Line]) -> list[Line]:
    return [replace(line, label="" if index else label) for index, line in enumerate(lines)]


def lay_out(lines: list[Line], width: int) -> list[Row]:
    """Each text wraps beside its label, and none is wider than the screen."""
    column = _text_column(lines)
    room = max(width - column, _NARROWEST)
    return [
        row
        for line in lines
        for row in _beside((line.label.ljust(column), "strong"), _wrap(line.text, room, True), line.tone)
    ]


def paragraph(text: str, width: int, tone: str = "", label: Span = ("", "")) -> list[Row]:
    """A path or a `command` that is too long for a row is left whole, so that it can be copied."""
    return _beside(label, _wrap(text, width - width_of(label[0]), False), tone)


def heading(text: str) -> list[Row]:
    return [[], [(text, "strong")]]


def as_text(lines: list[Line]) -> str:
    """Without colour or wrapping, for a plugin or an MCP client."""
    column = _text_column(lines)
    return printable("\n".join((line.label.ljust(column) + line.text).rstrip() for line in lines))


def text_of(rows: Iterable[Row]) -> str:
    return "\n".join("".join(text for text, _ in row) for row in rows)


def width_of(text: str) -> int:
    if text.isascii():
        return len(text)
    return sum(0 if combining(char) else 2 if east_asian_width(char) in "WF" else 1 for char in text)


def fit(text: str, width: int) -> str:
    """On one line, harmless, and no wider than `width`."""
    if not text.isprintable():
        text = " ".join(printable(text).split())
    return text if width_of(text) <= width else _start(text, width - 1) + "…"


def trimmed(spans: Row) -> Row:
    while spans and not spans[-1][0].strip():
        spans.pop()
    return [*spans[:-1], (spans[-1][0].rstrip(), spans[-1][1])] if spans else []


def _text_column(lines: list[Line]) -> int:
    return max((len(line.label) + GAP for line in lines if line.label), default=0)


def _beside(label: Span, texts: list[str], tone: str) -> list[Row]:
    blank = " " * width_of(label[0]), ""
    return [trimmed([blank if index else label, (text, tone)]) for index, text in enumerate(texts)]


def _wrap(text: str, width: int, strictly: bool) -> list[str]:
    rows = []
    for line in printable(text).replace("\t", " ").split("\n"):
        rows.append("")
        for piece in [line] if width_of(line) <= width else _pieces(line, width, strictly):
            if rows[-1] and width_of(rows[-1] + piece.rstrip()) > width:
                rows.append("")
            rows[-1] += piece
    return rows


def _pieces(line: str, width: int, strictly: bool) -> Iterable[str]:
    """What a row must not end in the middle of."""
    for piece in _WORD_OR_COMMAND.findall(line):
        if not strictly or width_of(piece.rstrip()) <= width:
            yield piece
            continue
        for word in _WORD.findall(piece):
            while width_of(word.rstrip()) > width:
                yield (start := _start(word, width))
                word = word[len(start) :]
            yield word


def _start(text: str, width: int) -> str:
    text = text[: max(width, 0)]
    while text and width_of(text) > width:
        text = text[:-1]
    return text
