import time

import typer

from breaker.cli.options import Harnesses, chosen_harnesses
from breaker.cli.output import say
from breaker.install import doctor, plans
from breaker.install import plugins as plugin
from breaker.model import wording

PANEL = "Set up"

_TONES = {"ok": "", "note": "warning", "problem": "bad"}


def command(harness: Harnesses = None) -> None:
    """Prove that protection is on, or say what to mend. Exits 1 if there is a problem.

    Example: breaker doctor --harness codex
    """
    project = plans.Place.here(user=False).project
    plugins = [name for name in plugin.HARNESSES if plugin.is_enabled(name, project)]
    subjects = doctor.examine(project, chosen_harnesses(harness or []), plugins, time.time())
    for subject, findings in subjects.items():
        say(subject, "strong")
        for finding in findings:
            say(finding.text, _TONES[finding.level], label=f"  {finding.level:<9}")
    say()
    if problems := sum(finding.level == "problem" for findings in subjects.values() for finding in findings):
        say(f"{wording.count(problems, 'problem')} found.", "bad")
        raise typer.Exit(1)
    say("No problems found.", "good")
