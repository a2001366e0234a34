"""Blocks as rows of a screen, by rich. No text is taken as markup, and none can drive the terminal."""

import re
from collections.abc import Iterator

from rich import table as rich_table
from rich.cells import cell_len
from rich.console import Console, ConsoleOptions
from rich.measure import Measurement
from rich.segment import Segment
from rich.style import Style
from rich.text import Text

from breaker.install import invocation
from breaker.model.wording import printable
from breaker.views.layout import Block, Fields, Line, Row, Span, Table, Tone, Verbatim
from breaker.views.plain import one_line, text_of

Drawn = list[Segment]
"""One row of the screen."""

_STYLES: dict[str, Style] = {
    Tone.PLAIN: Style(),
    Tone.GOOD: Style(color="green"),
    Tone.WARNING: Style(color="yellow"),
    Tone.BAD: Style(color="red"),
    Tone.QUIET: Style(dim=True),
    Tone.STRONG: Style(bold=True),
    Tone.ACCENT: Style(color="cyan"),
}
_NARROWEST = 20
_COMMAND = re.compile("`[^`\n]{1,300}`")
# Stands in for the spaces in a `command`, as rich also breaks at a no-break space. It is a noncharacter.
_GLUE = "\ufdd0"


def draw(block: Block, console: Console) -> Iterator[Drawn]:
    match block:
        case Line():
            yield from _line(block, console, fold=False)
        case Fields():
            for line in block.aligned():
                yield from _line(line, console, fold=True)
        case Row():
            yield _trimmed(_cut(list(map(_segment, block.spans)), console.width))
        case Table():
            yield from _table(block, console)
        case _:
            style = _STYLES[block.tone if isinstance(block, Verbatim) else Tone.PLAIN]
            yield from ([Segment(row, style)] for row in text_of(block).split("\n"))


def _line(line: Line, console: Console, *, fold: bool) -> Iterator[Drawn]:
    """A terminal gets sentences wrapped between words. A pipe gets them whole, for grep."""
    label = Segment(printable(line.label), _STYLES[line.label_tone])
    rows = printable(_as_typed(line.sentences)).split("\n")
    if console.is_terminal:
        room = max(console.width - label.cell_length, _NARROWEST)
        rows = [part for row in rows for part in _wrap(row, console, room, fold)]
    for row in rows:
        yield _trimmed([label, Segment(row, _STYLES[line.tone])])
        label = Segment(" " * label.cell_length)


def _as_typed(text: str) -> str:
    """After `pipx run` or `uvx` there is no `breaker` to type."""
    return invocation.as_typed(text) if "breaker " in text and invocation.is_throwaway() else text


def _wrap(text: str, console: Console, room: int, fold: bool) -> Iterator[str]:
    """A `command` stays on one row, to be copied. Unless `fold`, so does one or a path that overflows."""

    def glue(command: re.Match[str]) -> str:
        return command[0] if fold and cell_len(command[0]) >= room else command[0].replace(" ", _GLUE)

    text = _COMMAND.sub(glue, text)
    pieces = [text] if fold or not text else filter(None, re.split(rf" ?(\S{{{room},}}) ?", text))
    for piece in pieces:
        whole = not fold and " " not in piece
        for row in Text(piece).wrap(console, room, overflow="ignore" if whole else "fold"):
            yield row.plain.replace(_GLUE, " ")


def _table(table: Table, console: Console) -> Iterator[Drawn]:
    grid, columns = rich_table.Table.grid(padding=(0, 2)), table.columns()
    for index in range(len(columns)):
        grid.add_column(no_wrap=index != table.flexible)
    grid.add_row(*(_Column(column, right=index in table.right) for index, column in enumerate(columns)))
    drawn = iter(console.render_lines(grid, pad=False))
    for row in table.rows:
        yield from [_trimmed(next(drawn, []))] if isinstance(row, list) else draw(row, console)


class _Column:
    """A whole column as one tall cell, which rich draws many times as fast as a cell for each row."""

    def __init__(self, spans: list[Span], *, right: bool) -> None:
        self._cells, self._right = list(map(_segment, spans)), right
        self._widths = [cell.cell_length for cell in self._cells]

    def __rich_measure__(self, console: Console, options: ConsoleOptions) -> Measurement:
        return Measurement(0, max(self._widths))

    def __rich_console__(self, console: Console, options: ConsoleOptions) -> Iterator[Segment]:
        for cell, width in zip(self._cells, self._widths, strict=True):
            if (room := options.max_width - width) > 0 and self._right:
                yield Segment(" " * room)
            yield from _cut([cell], options.max_width) if room < 0 else [cell]
            yield Segment.line()


def _segment(span: Span) -> Segment:
    return Segment(one_line(span.text), _STYLES[span.tone])


def _cut(row: Drawn, width: int) -> Drawn:
    if Segment.get_line_length(row) <= width:
        return row
    *kept, last = Segment.adjust_line_length(row, width - 1)
    return [*kept, Segment(last.text + "…", last.style)]


def _trimmed(row: Drawn) -> Drawn:
    while row and not row[-1].text.strip():
        row.pop()
    return [*row[:-1], Segment(row[-1].text.rstrip(), row[-1].style)] if row else []
