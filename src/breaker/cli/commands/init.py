from pathlib import Path
from typing import Annotated

import typer

from breaker.cli.changes import DryRun, User, short, show_diff, show_saved
from breaker.cli.options import Harnesses, chosen_harnesses
from breaker.cli.output import say, show_verbatim
from breaker.errors import BreakerError
from breaker.harnesses import NAMES, presence
from breaker.harnesses.presence import setup
from breaker.harnesses.setup_protocol import Version
from breaker.install import doctor, invocation, plans, runtime, self_test
from breaker.model import wording
from breaker.model.config import Config
from breaker.store import limits
from breaker.views import mode

PANEL = "Set up"


def command(
    unattended: Annotated[
        bool, typer.Option("--unattended", help="Brake mode: deny looping calls, instead of only warning.")
    ] = False,
    strict: Annotated[bool, typer.Option("--strict", help="Count every call, not only wasted ones.")] = False,
    user: User = False,
    harness: Harnesses = None,
    mcp: Annotated[bool, typer.Option("--mcp", help="Also register breaker's MCP server.")] = False,
    dry_run: DryRun = False,
) -> None:
    """Add breaker's hooks to a coding agent (by default Claude Code), and repair and upgrade those it has.

    Example: breaker init --unattended
    """
    place = plans.Place.here(user=user)
    names = chosen_harnesses(harness or [NAMES[0], *plans.set_up_here(place)])
    was_current = runtime.is_current()
    plan = plans.init(place, names, unattended=unattended, strict=strict, mcp=mcp, dry_run=dry_run)
    if dry_run:
        show_diff(plan.changes)
    else:
        _check_and_show(plan, [name for name in names if name not in plan.refusals], was_current, mcp)
        _show_next_steps(place, [] if harness else plans.others_in_use(place))
    if plan.refusals:
        raise BreakerError(" ".join(plan.refusals.values()))


def _check_and_show(plan: plans.Plan, names: list[str], was_current: bool, mcp: bool) -> None:
    place = plan.place
    show_saved(plan.changes)
    if version := runtime.newer_version():
        say(invocation.outdated(version), "warning")
    elif not was_current:
        say(f"Copied the hook's code to {short(runtime.launcher().parent)}")
    elif not plan.changes and not plan.loosened:
        say("Already set up: nothing changed.")
    for name in names:
        if failure := self_test.failure(name):
            raise BreakerError(
                f"The hook for {setup(name).TITLE} is installed but does not work, so it lets every call "
                f"through: {failure}. Mend that, then run init again."
            )
    say("Checked: the installed hook denied a made-up loop.")
    in_force = limits.load(place.project)
    config = in_force.config
    _show_mode(config)
    if plan.loosened:
        say(
            f"Accepted these looser limits from the config: {', '.join(plan.loosened)}.",
            "warning",
            label="  ",
        )
    for note in in_force.notes:
        say(note, "warning", label="  ")
    for name in names:
        _show_harness(name, place, plan.versions.get(name))
        if mcp and not setup(name).mcp_file(place.scope):
            say("Init cannot register its MCP server. Add one yourself that runs `breaker mcp`.", label="  ")
    if mcp and any(setup(name).mcp_file(place.scope) for name in names):
        say("The MCP server is registered as breaker; the agent may ask you to approve it.", label="  ")
    if any(presence.scopes(name, place.checkout) != presence.scopes(name, Path.cwd()) for name in names):
        say()
        say(f"You are in a subfolder. Start the agent in {place.checkout}, where the hooks are.", "warning")


def _show_mode(config: Config) -> None:
    say()
    say(f"{config.mode.capitalize()} mode: {mode.effect(config.mode)}.", "strong")
    if config.strict:
        say("Strict counting: every call counts, wasted or not.", label="  ")
    budgets = [wording.dollars(config.session_usd)] if config.session_usd else []
    budgets += [f"{wording.tokens(config.session_tokens)} tokens"] if config.session_tokens else []
    if budgets and config.detect_budget:
        say(f"Budget for a session: {' or '.join(budgets)}.", label="  ")


def _show_harness(name: str, place: plans.Place, version: Version | None) -> None:
    adapter, where = setup(name), "all your projects" if place.user else "this project"
    title = f"{adapter.TITLE} {version}" if version else adapter.TITLE
    say()
    if obstacles := doctor.obstacles(name, place.checkout, place.scope):
        say(f"{title}: installed for {where}, but not on yet.", "warning")
    else:
        say(f"{title}: on for {where}.", "good")
    for number, obstacle in enumerate(obstacles, 1):
        say(obstacle, label=f"  {number}. ")
    for line in adapter.advice(place.scope):
        say(line, label="  ")


def _show_next_steps(place: plans.Place, others: list[str]) -> None:
    init = "init --user" if place.user else "init"
    steps = {"status": "see what it has caught", "doctor": "check that it is on"}
    if limits.load(place.project).config.mode == "warn":
        steps[f"{init} --unattended"] = "deny loops, not just warn"
    else:
        steps["mode warn"] = "only warn in this project"
    steps |= {f"{init} --harness {name}": f"cover {setup(name).TITLE} too, which you use" for name in others}
    say()
    say("Next:", "strong")
    for step, purpose in steps.items():
        show_verbatim(f"  breaker {step:<{max(map(len, steps))}}  # {purpose}")
    if (typed := invocation.prefix()) != "breaker":
        say()
        say("This `breaker` is not on your PATH. Wherever a message names it, type:", "warning")
        show_verbatim(f"  {typed}")
    if invocation.is_throwaway():
        say("Or install the command for good:")
        show_verbatim(f"  {invocation.lasting_install()}")
