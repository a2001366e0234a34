"""Tables that fit the terminal. A cell is a `Text`, or a string, which is made harmless."""

from collections.abc import Iterable, Sequence

from rich.console import RenderableType
from rich.table import Column, Table
from rich.text import Text

from breaker.cli.output import console, plain

Cell = str | Text
_GAP = 2
_NARROWEST = 8


def table(
    headers: Sequence[str],
    rows: Iterable[Sequence[Cell]],
    *,
    flexible: str = "",
) -> Table:
    """The `flexible` column gets the width that the others leave, and is cut to it."""
    cells = [[_one_line(cell) for cell in row] for row in rows]
    widths = [
        max(cell.cell_len for cell in column) for column in zip(map(Text, headers), *cells, strict=True)
    ]
    if flexible:
        index = headers.index(flexible)
        spare = console().width - sum(widths) - _GAP * (len(widths) - 1)
        widths[index] = min(widths[index], max(widths[index] + spare, _NARROWEST))
    columns = [
        Column(
            Text(header),
            width=width,
            no_wrap=True,
            overflow="ellipsis",
        )
        for header, width in zip(headers, widths, strict=True)
    ]
    built = Table(*columns, box=None, pad_edge=False, header_style="dim")
    for row in cells:
        built.add_row(*row)
    return built


def show(renderable: RenderableType) -> None:
    """Print without the spaces that rich pads lines with, which wrap in a window that is made narrower."""
    out = console()
    lines = [
        Text.assemble(*((segment.text, segment.style or "") for segment in line))
        for line in out.render_lines(renderable, pad=False)
    ]
    for line in lines:
        line.rstrip()
    out.print(Text("\n").join(lines), soft_wrap=True)


def _one_line(cell: Cell) -> Text:
    return plain(" ".join(cell.split())) if isinstance(cell, str) else cell
