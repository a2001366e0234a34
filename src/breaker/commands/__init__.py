"""The commands that work both in a shell and in an agent's prompt. Standard library only.

Each is a module, named in `NAMES`, whose `COMMAND` holds a function. That takes a `Caller` and parameters
annotated with an `Argument` or an `Option`, yields the blocks to show, and has its help as its docstring.
`cli/shared.py` hands it to typer, and `typed.py` runs it from a line of text.
"""

import importlib
from collections.abc import Callable, Iterable, Mapping
from enum import StrEnum
from typing import NamedTuple

from breaker.views.layout import Block

NAMES = (
    "config",
    "goal",
    "handoff",
    "log",
    "mode",
    "pause",
    "report",
    "reset",
    "resume",
    "sessions",
    "share",
    "status",
)

Run = Callable[..., Iterable[Block]]


class Panel(StrEnum):
    """Where `breaker --help` lists a command."""

    LOOK = "Look"
    STEER = "Steer"


class Command(NamedTuple):
    run: Run
    panel: Panel
    subcommands: Mapping[str, Run] = {}


def load(name: str) -> Command:
    """On demand, as importing them all would slow each."""
    command: Command = importlib.import_module(f"{__name__}.{name}").COMMAND
    return command
