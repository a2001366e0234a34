"""What views and commands give: blocks of plain data. `cli/drawing.py` and `views/plain.py` draw them."""

from collections.abc import Collection, Iterable
from dataclasses import dataclass, replace
from enum import StrEnum
from typing import NamedTuple


class Tone(StrEnum):
    """A colour or a weight. The text says as much without it."""

    PLAIN = ""
    GOOD = "good"
    WARNING = "warning"
    BAD = "bad"
    QUIET = "quiet"
    STRONG = "strong"
    ACCENT = "accent"


class Span(NamedTuple):
    text: str
    tone: Tone = Tone.PLAIN


@dataclass
class Line:
    """Sentences, which wrap beside their label."""

    text: str = ""
    tone: str = Tone.PLAIN
    label: str = ""
    label_tone: str = Tone.PLAIN
    remedy: str = ""
    """How to lift a halt or a limit. It follows the text, and an agent is not shown it."""

    @property
    def sentences(self) -> str:
        return " ".join(filter(None, (self.text, self.remedy)))


class Aside(Line):
    """Goes to stderr, so that a script gets the answer alone."""


@dataclass
class Fields:
    """Lines whose labels share a column. One with no label continues the one above."""

    lines: list[Line]

    def aligned(self) -> list[Line]:
        column = max((len(line.label) + 2 for line in self.lines if line.label), default=0)
        return [replace(line, label=line.label.ljust(column), label_tone=Tone.STRONG) for line in self.lines]


@dataclass
class Row:
    """One row of the screen, cut at its edge."""

    spans: list[Span]


@dataclass
class Verbatim:
    """A file's text, JSON or something to copy: never wrapped, cut or reworded."""

    text: str
    tone: str = Tone.PLAIN


Cells = list[str | Span]


@dataclass
class Table:
    rows: list[Cells | Line | Row]
    """A `Line` or a `Row` among them runs across the columns."""
    flexible: int
    """The column that is cut to the width that the others leave."""
    right: Collection[int] = ()
    """The columns that are aligned right."""

    def columns(self) -> list[list[Span]]:
        cells = zip(*(row for row in self.rows if isinstance(row, list)), strict=True)
        return [[Span(cell) if isinstance(cell, str) else cell for cell in column] for column in cells]


@dataclass
class Link:
    """An address to open in the browser, after a yes to the question if there is one."""

    url: str
    question: str = ""


Block = Line | Fields | Row | Verbatim | Table | Link


def labelled(label: str, lines: Iterable[Line]) -> list[Line]:
    return [replace(line, label="" if index else label) for index, line in enumerate(lines)]


def heading(text: str) -> list[Block]:
    return [Line(), Line(text, Tone.STRONG)]


def header(*names: str) -> Cells:
    return [Span(name, Tone.QUIET) for name in names]
