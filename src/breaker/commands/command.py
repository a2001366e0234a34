"""What each command's module declares."""

import importlib
from collections.abc import Callable, Iterable, Mapping
from enum import StrEnum
from typing import NamedTuple

from breaker.views.layout import Block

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
    command: Command = importlib.import_module(f"{__package__}.{name}").COMMAND
    return command
