"""Layout and colour for the lines of a view."""

from collections.abc import Iterator
from itertools import islice

from rich.console import Console
from rich.text import Text

from breaker.cli.output import console, plain
from breaker.views.lines import Line, indent

STYLES = {"": "", "good": "green", "warning": "yellow", "bad": "red", "quiet": "dim"}
_NARROWEST = 20
_PRINTED_AT_ONCE = 200


def lay_out(lines: list[Line], out: Console) -> Iterator[Text]:
    """Rows of the screen: each text wraps beside its label."""
    column = indent(lines)
    width = max(out.width - column, _NARROWEST)
    for line in lines:
        label = line.label
        for part in plain(line.text, STYLES[line.tone]).wrap(out, width):
            row = Text.assemble((label, "bold"), " " * (column - len(label)), part)
            row.rstrip()
            yield row
            label = ""


def show_lines(lines: list[Line]) -> None:
    out = console()
    rows = lay_out(lines, out)
    while some := list(islice(rows, _PRINTED_AT_ONCE)):
        out.print(Text("\n").join(some), soft_wrap=True)
