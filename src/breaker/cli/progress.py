"""A line on a terminal's stderr that shows how far long work has come, and is gone afterwards."""

from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager

lazy from rich.progress import BarColumn, Progress, TaskProgressColumn, TimeRemainingColumn

from breaker.cli.output import console

_FEW_FILES = 20
_STEP = 0.005


@contextmanager
def bar(title: str, *, hidden: bool = False) -> Iterator[Callable[[float], None]]:
    """Gives a function to call with the share that is done. Nothing shows before its first call."""
    out = console(stderr=True)
    if hidden or not out.is_terminal:
        yield lambda share: None
        return
    columns = BarColumn(), TaskProgressColumn(), TimeRemainingColumn()
    # It has no thread of its own, as worker processes are forked while it shows.
    shown = Progress(title, *columns, console=out, transient=True, redirect_stdout=False, auto_refresh=False)
    task, drawn = shown.add_task("", total=1), -1.0

    def advance(share: float) -> None:
        nonlocal drawn
        if abs(share - drawn) >= _STEP:
            if drawn < 0:
                stack.enter_context(shown)
            shown.update(task, completed=share, refresh=True)
            drawn = share

    with ExitStack() as stack:
        yield advance


@contextmanager
def reading() -> Iterator[Callable[[int, int], None]]:
    """Gives a function to call with the files done and their total."""

    def advance(done: int, total: int) -> None:
        if total > _FEW_FILES:
            show(done / total)

    with bar("Reading transcripts") as show:
        yield advance
