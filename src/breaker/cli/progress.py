"""A line on a terminal's stderr that shows how far long work has come, and is gone afterwards."""

from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager

from breaker.cli.output import console

_FEW_FILES = 20


@contextmanager
def spinner(*, hidden: bool = False) -> Iterator[Callable[[str], None]]:
    """Gives a function that sets the line's text. Nothing shows before its first call."""
    status, out = None, console(stderr=True)

    def show(text: str) -> None:
        nonlocal status
        if not hidden and out.is_terminal:
            status = status or stack.enter_context(out.status(""))
            status.update(text)

    with ExitStack() as stack:
        yield show


@contextmanager
def reading() -> Iterator[Callable[[int, int], None]]:
    """Gives a function to call with the files done and their total."""

    def advance(done: int, total: int) -> None:
        if total > _FEW_FILES:
            show(f"Reading transcript {done:,} of {total:,}")

    with spinner() as show:
        yield advance
