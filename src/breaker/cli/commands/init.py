from typing import Annotated

import typer

from breaker.cli.changes import DryRun, Harnesses, User, short, show_diff, show_saved
from breaker.cli.output import say
from breaker.core.config import Config
from breaker.errors import BreakerError
from breaker.harnesses.presence import setup
from breaker.install import invocation, plans, rehearsal, runtime
from breaker.store import config as config_store

PANEL = "Set up"


def command(
    unattended: Annotated[
        bool, typer.Option("--unattended", help="Brake mode: deny looping calls, instead of only warning.")
    ] = False,
    strict: Annotated[bool, typer.Option("--strict", help="Count every call, not only wasted ones.")] = False,
    user: User = False,
    harness: Harnesses = None,
    dry_run: DryRun = False,
) -> None:
    """Add breaker's hooks to a coding agent (by default Claude Code), or repair and upgrade them.

    Example: breaker init --unattended
    """
    place, names = plans.Place.here(user=user), plans.chosen(harness or ["claude"])
    was_current = runtime.is_current()
    plan = plans.init(place, names, unattended=unattended, strict=strict, dry_run=dry_run)
    if dry_run:
        show_diff(plan.changes)
        return
    show_saved(plan.changes)
    if not was_current:
        say(f"Copied the hook's code to {short(runtime.launcher().parent)}")
    elif not plan.changes:
        say("Already set up: nothing changed.")
    for name in names:
        if failure := rehearsal.failure(name):
            raise BreakerError(f"The hook for {setup(name).TITLE} is installed but does not work: {failure}")
    say("Checked: the installed hook denied a made-up loop.")
    _summarise(place, names, config_store.load(place.project))


def _summarise(place: plans.Place, names: list[str], config: Config) -> None:
    titles = ", ".join(setup(name).TITLE for name in names)
    where = "all your projects" if place.user else "this project"
    say()
    say(f"breaker is on for {titles} in {where}, in {config.mode} mode.", "bold green")
    for name in names:
        for line in setup(name).advice(place.scope):
            say(f"  {line}")
    say(f"  {invocation.prefix()} status")
