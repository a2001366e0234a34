"""Colour for the rows of `views.grid`, and a progress bar for the reading behind them."""

from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager

from rich.segment import Segment, Segments
from rich.style import Style

from breaker.cli.lines import STYLES
from breaker.cli.output import console
from breaker.views.grid import Row

_TONES = {tone: Style.parse(style) for tone, style in (STYLES | {"strong": "bold", "accent": "cyan"}).items()}
_FEW_FILES = 20


def show_rows(rows: list[Row]) -> None:
    segments = [Segment(text, _TONES[tone]) for row in rows for text, tone in (*row, ("\n", ""))]
    console().print(Segments(segments), crop=False)


@contextmanager
def reading() -> Iterator[Callable[[int, int], None]]:
    """Gives a function to call with the files done and their total. It shows only on a terminal."""
    out, status = console(stderr=True), None

    def advance(done: int, total: int) -> None:
        nonlocal status
        if out.is_terminal and total > _FEW_FILES:
            status = status or stack.enter_context(out.status(""))
            status.update(f"Reading transcript {done:,} of {total:,}")

    with ExitStack() as stack:
        yield advance
