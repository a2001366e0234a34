"""Printing, to a terminal or a pipe."""

import os
import shutil
import sys
import webbrowser
from collections.abc import Iterable

import typer
from rich.console import Console
from rich.segment import SegmentLines

from breaker.cli.drawing import draw
from breaker.views.layout import Aside, Block, Line, Link, Tone, Verbatim


def console(*, stderr: bool = False) -> Console:
    stream = sys.stderr if stderr else sys.stdout
    is_terminal = bool(os.environ.get("FORCE_COLOR") or (stream and stream.isatty()))
    # Under NO_COLOR, rich would still use bold and dim.
    colours = is_terminal and not os.environ.get("NO_COLOR") and os.environ.get("TERM") != "dumb"
    width, height = shutil.get_terminal_size()
    return Console(
        stderr=stderr,
        force_terminal=is_terminal,
        color_system="standard" if colours else None,
        legacy_windows=None if stream and stream.isatty() else False,  # a pipe is no old console
        width=width,
        height=height,
    )


def show(blocks: Iterable[Block]) -> None:
    """Each block is printed as soon as it is there."""
    out = console()
    for block in blocks:
        if isinstance(block, Link):
            _open(block)
        else:
            _print(block, console(stderr=True) if isinstance(block, Aside) else out)


def say(text: str = "", tone: str = Tone.PLAIN, *, label: str = "", stderr: bool = False) -> None:
    _print(Line(text, tone, label, label_tone=tone), console(stderr=stderr))


def show_verbatim(text: str, tone: str = Tone.PLAIN) -> None:
    show([Verbatim(text, tone)])


def complain(text: str) -> None:
    show([Aside(text, label="breaker: ", label_tone=Tone.BAD)])


def _print(block: Block, out: Console) -> None:
    out.print(SegmentLines(draw(block, out), new_lines=True), crop=False)


def _open(link: Link) -> None:
    if link.question and not typer.confirm(link.question):
        say("Nothing was opened or sent.")
    elif not webbrowser.open(link.url):
        say(f"No browser could be started. Open this yourself:\n{link.url}")
