"""What several commands take from their caller."""

import os
from collections.abc import Sequence
from pathlib import Path
from typing import Annotated

import typer

from breaker import harnesses
from breaker.errors import BreakerError
from breaker.model.wording import quote
from breaker.store.paths import find_project


def current_project() -> Path:
    return find_project(os.getcwd())


def chosen_harnesses(typed: list[str], known: Sequence[str] = harnesses.NAMES) -> list[str]:
    """From the values of `--harness`, each of which may be a list with commas."""
    names = [name.strip().lower() for each in typed for name in each.split(",")]
    for name in names:
        if name not in (*known, "all"):
            raise BreakerError(
                f"There is no harness '{quote(name, 40)}'. Choose from {', '.join(known)} or all."
            )
    return [name for name in known if name in names or "all" in names]


def complete_session(incomplete: str) -> list[str]:
    from breaker.audit.lookup import sessions

    try:
        ids = [opened.session for opened in sessions(current_project())]
    except (BreakerError, OSError):
        return []
    # A shell pastes these into its command line, and a journal can come with a cloned repo.
    return [each for each in ids if each.startswith(incomplete) and each.replace("-", "").isalnum()]


Since = Annotated[
    str | None,
    typer.Option("--since", metavar="WHEN", help="Only from then on: 12h, 7d, today or 2026-03-01."),
]
Session = Annotated[
    str | None,
    typer.Option(
        "--session",
        metavar="ID",
        help="Only this session; a prefix will do.",
        autocompletion=complete_session,
    ),
]
Json = Annotated[bool, typer.Option("--json", help="Print one line of JSON for each.")]
Harnesses = Annotated[
    list[str] | None,
    typer.Option(
        "--harness",
        metavar="NAME",
        help=f"{', '.join(harnesses.NAMES)} or all. Can be repeated.",
        autocompletion=lambda: [*harnesses.NAMES, "all"],
    ),
]
