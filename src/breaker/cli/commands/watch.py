import time
from pathlib import Path
from typing import Annotated

import typer
from rich.console import Console
from rich.live import Live
from rich.text import Text

from breaker.cli.options import current_project
from breaker.cli.output import render, show_lines
from breaker.views.layout import Row, fit, lay_out
from breaker.views.watching import watch

PANEL = "Look"
_REFRESH_SECONDS = 1.0


def command(
    once: Annotated[bool, typer.Option("--once", help="Print the view once, as when it is piped.")] = False,
) -> None:
    """Watch running sessions: circuit, spend, fatigue and latest calls.

    Example: breaker watch
    """
    project, out = current_project(), Console()
    if once or not out.is_interactive:
        show_lines(watch.frame(project, time.time()))
        return
    try:
        with Live(console=out, screen=True, auto_refresh=False) as live:
            while True:
                live.update(Text.from_ansi(render(_screen(project, Console()))), refresh=True)
                time.sleep(_REFRESH_SECONDS)
    except KeyboardInterrupt:
        pass


def _screen(project: Path, out: Console) -> list[Row]:
    """The fullest view that fits the window."""
    now, room = time.time(), out.height - 2
    for detail in watch.DETAILS:
        rows = lay_out(watch.frame(project, now, detail), out.width)
        if len(rows) <= room:
            break
    hidden = f" · {len(rows) - room} more lines need a taller window" if len(rows) > room else ""
    footer = fit(f"{time.strftime('%H:%M:%S')} · Ctrl-C quits{hidden}", out.width)
    return [*rows[:room], [], [(footer, "quiet")]]
