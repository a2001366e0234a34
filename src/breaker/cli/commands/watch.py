import time
from contextlib import suppress
from typing import Annotated

import typer
from rich.console import Console
from rich.live import Live
from rich.segment import SegmentLines

from breaker.cli.drawing import draw
from breaker.cli.options import current_project
from breaker.cli.output import console, show
from breaker.views.layout import Fields, Row, Span, Tone
from breaker.views.watching import watch

PANEL = "Look"
_REFRESH_SECONDS = 1.0


def command(
    context: typer.Context,
    once: Annotated[bool, typer.Option("--once", help="Print the view once, as when it is piped.")] = False,
    everywhere: Annotated[bool, typer.Option("--all", "-a", help="Every project's sessions.")] = False,
) -> None:
    """Watch running sessions: circuit, spend, fatigue and latest calls.

    Example: breaker watch
    """
    project, out, clock = current_project(), console(), context.obj
    if once or not out.is_interactive:
        show([Fields(watch.Frame(project, clock(), everywhere=everywhere).lines())])
        return
    window = Console(color_system="standard" if out.color_system else None)  # its size is not fixed
    with suppress(KeyboardInterrupt), Live(console=window, screen=True, auto_refresh=False) as live:
        while True:
            now = clock()
            live.update(_screen(watch.Frame(project, now, everywhere=everywhere), now), refresh=True)
            time.sleep(_REFRESH_SECONDS)


def _screen(frame: watch.Frame, now: float) -> SegmentLines:
    """The fullest view that fits the window, as large as that is now."""
    out = console()
    room = out.height - 2
    for detail in watch.DETAILS:
        rows = list(draw(Fields(frame.lines(detail)), out))
        if len(rows) <= room:
            break
    hidden = f" · {len(rows) - room} more lines need a taller window" if len(rows) > room else ""
    footer = Span(f"{time.strftime('%H:%M:%S', time.localtime(now))} · Ctrl-C quits{hidden}", Tone.QUIET)
    return SegmentLines([*rows[:room], [], *draw(Row([footer]), out)], new_lines=True)
