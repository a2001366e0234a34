"""What several commands of the CLI take from their caller."""

from pathlib import Path
from typing import Annotated

import typer

from breaker.commands.parameters import HARNESS, chosen_harnesses
from breaker.store.paths import find_project

__all__ = ["Harnesses", "chosen_harnesses", "current_project"]

Harnesses = Annotated[
    list[str] | None,
    typer.Option(HARNESS.name, metavar=HARNESS.metavar, help=HARNESS.help, autocompletion=HARNESS.complete),
]


def current_project() -> Path:
    return find_project(Path.cwd())
