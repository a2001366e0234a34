from breaker.cli.changes import DryRun, User, short, show_diff, show_saved
from breaker.cli.options import Harnesses, chosen_harnesses
from breaker.cli.output import say, show_verbatim
from breaker.harnesses import presence
from breaker.harnesses.setup_protocol import Scope
from breaker.install import invocation, plans

PANEL = "Set up"


def command(user: User = False, harness: Harnesses = None, dry_run: DryRun = False) -> None:
    """Remove breaker's hooks (by default from every harness). Its records in .histori/ stay.

    Example: breaker uninstall --harness codex
    """
    place, names = plans.Place.here(user=user), chosen_harnesses(harness or ["all"])
    plan = plans.uninstall(place, names, dry_run=dry_run)
    if dry_run:
        show_diff(plan.changes)
        return
    show_saved(plan.changes)
    whose, other = ("your own", "this project's") if place.user else ("this project's", "your own")
    if plan.changes:
        say(f"breaker is out of {whose} settings. Its config and records in .histori/ stay.")
    else:
        say(f"Nothing to remove: breaker is not in {whose} settings.")
    others = Scope.PROJECT if place.user else Scope.USER
    if left := [name for name in names if others in presence.scopes(name, place.project)]:
        titles = ", ".join(presence.setup(name).TITLE for name in left)
        say(f"It is still on for {titles} through {other} settings. To remove it there:")
        show_verbatim(f"  {invocation.prefix()} uninstall{'' if place.user else ' --user'}")
    if place.scope not in (None, place.checkout):
        for file in (each.file for name in names for each in presence.sources(name, place.checkout)):
            if file.is_relative_to(place.checkout):
                say(f"This worktree has its own copy in {short(file)}. Merge the removal into it.")
