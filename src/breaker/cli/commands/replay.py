import json
import sys
from enum import StrEnum
from typing import Annotated

import typer

from breaker.audit.replay import Replay, files_to_replay, replay_all, settings
from breaker.audit.savings import Savings
from breaker.cli.options import current_project
from breaker.cli.output import complain, console, show
from breaker.cli.progress import bar
from breaker.errors import BreakerError
from breaker.model.config import Mode
from breaker.views.audits import replay as view
from breaker.views.audits import savings as savings_view

PANEL = "Look"


class Preset(StrEnum):
    assisted = "assisted"
    unattended = "unattended"


def command(
    paths: Annotated[
        list[str] | None,
        typer.Argument(
            metavar="[PATH]...", help="Transcripts, or folders of them. By default, this project's."
        ),
    ] = None,
    everywhere: Annotated[
        bool, typer.Option("--all", "-a", help="Every project's, and what breaker would have saved.")
    ] = False,
    preset: Annotated[Preset | None, typer.Option(help="Use this preset and its mode.")] = None,
    strict: Annotated[bool, typer.Option("--strict", help="Count every call, wasted or not.")] = False,
    as_json: Annotated[bool, typer.Option("--json", help="Print one line of JSON for each.")] = False,
) -> None:
    """Show what breaker would have done to past sessions, from their transcripts. Writes nothing.

    Example: breaker replay --all
    """
    project, paths = current_project(), paths or []
    if everywhere and paths:
        raise BreakerError("--all finds the transcripts by itself. Give either --all or paths.")
    config = settings(project, preset and preset.value, strict=strict)
    if everywhere and not preset and config.mode != Mode.BRAKE:  # warnings alone save nothing
        config = settings(project, Preset.unattended.value, strict=strict)
    files = files_to_replay(paths, None if everywhere else project)
    replays: list[Replay] = []
    failed: dict[str, str] = {}
    savings = Savings()
    with bar("Replaying", hidden=as_json and sys.stdout.isatty()) as advance:
        outcomes = replay_all(files, config, advance, charges=everywhere and not as_json)
        for path, outcome in zip(files, outcomes, strict=True):
            if isinstance(outcome, str):
                failed[path] = outcome
            elif as_json:
                print(json.dumps(view.as_json(outcome)))
            else:
                savings.add(outcome.charges)
                outcome.charges = []
                replays.append(outcome)
    if replays:
        show(view.report(replays, config))
    for problem in failed.values():
        complain(problem)
    if replays and everywhere:
        show(savings_view.describe(savings, config, console().width))
    # A folder may well hold other files. One that was asked for by name has to be read.
    if failed.keys() & paths or (files and failed.keys() >= set(files)):
        raise typer.Exit(1)
    if not files:
        whose = "in the harnesses' usual folders" if everywhere else f"of {project}"
        others = "" if everywhere else ", or add --all for every project's"
        complain(f"Found no transcript {whose}. Name a transcript or a folder{others}.")
