"""Printing. No text is taken as markup, and none can drive the terminal."""

import sys
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager

from rich.console import Console
from rich.segment import Segment, Segments
from rich.style import Style

from breaker.core.wording import printable
from breaker.views.layout import Line, Row, lay_out, paragraph

_TONES = {
    "": None,
    "good": Style(color="green"),
    "warning": Style(color="yellow"),
    "bad": Style(color="red"),
    "quiet": Style(dim=True),
    "strong": Style(bold=True),
    "accent": Style(color="cyan"),
}
_FEW_FILES = 20


def console(*, stderr: bool = False) -> Console:
    return Console(stderr=stderr, markup=False, emoji=False, highlight=False)


def coloured(rows: list[Row]) -> Segments:
    return Segments([Segment(text, _TONES[tone]) for row in rows for text, tone in (*row, ("\n", ""))])


def show_rows(rows: list[Row], *, stderr: bool = False) -> None:
    console(stderr=stderr).print(coloured(rows), crop=False)


def show_lines(lines: list[Line]) -> None:
    show_rows(lay_out(lines, console().width))


def show_verbatim(text: str, tone: str = "") -> None:
    """For a file's text, or a line to copy."""
    show_rows([[(line, tone)] for line in printable(text).split("\n")])


def say(text: str = "", tone: str = "", *, label: str = "", stderr: bool = False) -> None:
    show_rows(paragraph(text, _prose_width(stderr), tone, (label, tone)), stderr=stderr)


def complain(text: str) -> None:
    show_rows(paragraph(text, _prose_width(True), label=("breaker: ", "bad")), stderr=True)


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


def _prose_width(stderr: bool) -> int:
    """A terminal gets sentences wrapped between words. A pipe gets them whole, for grep."""
    out = console(stderr=stderr)
    return out.width if out.is_terminal else sys.maxsize
