"""What several commands take from their caller."""

import os
from typing import Annotated

import typer

from breaker.errors import BreakerError
from breaker.store.folders import find_project


def current_project() -> str:
    return find_project(os.getcwd())


def complete_session(incomplete: str) -> list[str]:
    from breaker.views.lookup import sessions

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
