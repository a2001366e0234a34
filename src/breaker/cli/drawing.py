"""Blocks as rows of a screen, by rich. No text is taken as markup, and none can drive the terminal."""

import re
from collections.abc import Iterator

from rich import table as rich_table
from rich.cells import cell_len
from rich.console import Console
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
            text = Text.assemble(*map(_text, block.spans))
            text.truncate(console.width, overflow="ellipsis")
            yield _trimmed(list(text.render(console)))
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
    """Each column goes to rich as one tall cell, which it draws three times as fast as many rows."""
    grid, columns = rich_table.Table.grid(padding=(0, 2)), table.columns()
    for index in range(len(columns)):
        grid.add_column(justify="right" if index in table.right else "left", no_wrap=index != table.flexible)
    newline = Text("\n", no_wrap=True, overflow="ellipsis")
    grid.add_row(*(newline.join(map(_text, column)) for column in columns))
    drawn = iter(console.render_lines(grid, pad=False))
    for row in table.rows:
        yield from [_trimmed(next(drawn, []))] if isinstance(row, list) else draw(row, console)


def _text(span: Span) -> Text:
    return Text(one_line(span.text), _STYLES[span.tone])


def _trimmed(row: Drawn) -> Drawn:
    while row and not row[-1].text.strip():
        row.pop()
    return [*row[:-1], Segment(row[-1].text.rstrip(), row[-1].style)] if row else []
