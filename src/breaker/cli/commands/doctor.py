import time
from pathlib import Path

import typer

from breaker.cli.options import Harnesses, chosen_harnesses
from breaker.cli.output import say
from breaker.install.doctor import Level, examine
from breaker.model import wording
from breaker.store.paths import find_checkout

PANEL = "Set up"

_TONES = {Level.OK: "", Level.NOTE: "warning", Level.PROBLEM: "bad"}


def command(harness: Harnesses = None) -> None:
    """Prove that protection is on, or say what to mend. Exits 1 if there is a problem.

    Example: breaker doctor --harness codex
    """
    subjects = examine(find_checkout(Path.cwd()), chosen_harnesses(harness or []), time.time())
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
