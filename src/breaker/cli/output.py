"""Printing. No text is taken as markup, and none can drive the terminal.

It does without rich, whose import would be a fifth of a command's time.
"""

import os
import shutil
import sys
from typing import Any

import typer

from breaker.model.wording import printable
from breaker.views.layout import Line, Row, lay_out, paragraph, text_of

_TONES: dict[str, dict[str, Any]] = {
    "good": {"fg": "green"},
    "warning": {"fg": "yellow"},
    "bad": {"fg": "red"},
    "quiet": {"dim": True},
    "strong": {"bold": True},
    "accent": {"fg": "cyan"},
}


def screen_width() -> int:
    return shutil.get_terminal_size().columns


def is_terminal(*, stderr: bool = False) -> bool:
    stream = sys.stderr if stderr else sys.stdout
    return bool(os.environ.get("FORCE_COLOR") or (stream and stream.isatty()))


def render(rows: list[Row], *, stderr: bool = False) -> str:
    if not is_terminal(stderr=stderr) or os.environ.get("NO_COLOR") or os.environ.get("TERM") == "dumb":
        return text_of(rows)
    return "\n".join(
        "".join(typer.style(text, **_TONES[tone]) if tone else text for text, tone in row) for row in rows
    )


def show_rows(rows: list[Row], *, stderr: bool = False) -> None:
    typer.echo(render(rows, stderr=stderr), err=stderr, color=True)


def show_lines(lines: list[Line]) -> None:
    show_rows(lay_out(lines, screen_width()))


def show_verbatim(text: str, tone: str = "") -> None:
    """For a file's text, or a line to copy."""
    show_rows([[(line, tone)] for line in printable(text).split("\n")])


def say(text: str = "", tone: str = "", *, label: str = "", stderr: bool = False) -> None:
    show_rows(paragraph(text, _prose_width(stderr), tone, (label, tone)), stderr=stderr)


def complain(text: str) -> None:
    show_rows(paragraph(text, _prose_width(True), label=("breaker: ", "bad")), stderr=True)


def _prose_width(stderr: bool) -> int:
    """A terminal gets sentences wrapped between words. A pipe gets them whole, for grep."""
    return screen_width() if is_terminal(stderr=stderr) else sys.maxsize
