import time
from pathlib import Path
from typing import Annotated

import typer

from breaker.cli.options import Harnesses, chosen_harnesses
from breaker.cli.output import say
from breaker.install.doctor import Level, examine, try_notice
from breaker.model import wording
from breaker.store.paths import find_checkout

PANEL = "Set up"

_TONES = {Level.OK: "", Level.NOTE: "warning", Level.PROBLEM: "bad"}


def command(
    harness: Harnesses = None,
    notify: Annotated[bool, typer.Option("--notify", help="Also send a test notice, as for a halt.")] = False,
) -> None:
    """Prove that protection is on, or say what to mend. Exits 1 if there is a problem.

    Example: breaker doctor --harness codex
    """
    checkout = find_checkout(Path.cwd())
    subjects = examine(checkout, chosen_harnesses(harness or []), time.time())
    if notify:
        subjects["Notice"] = try_notice(checkout)
    for subject, findings in subjects.items():
        say(subject, "strong")
        for finding in findings:
            say(finding.text, _TONES[finding.level], label=f"  {finding.level:<9}")
    say()
    if problems := sum(
        finding.level == Level.PROBLEM for findings in subjects.values() for finding in findings
    ):
        say(f"{wording.count(problems, 'problem')} found.", "bad")
        raise typer.Exit(1)
    say("No problems found.", "good")
