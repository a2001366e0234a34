"""One frame of `breaker watch`."""

import os
from pathlib import Path

from breaker.audit import glance
from breaker.audit.lookup import short_ids
from breaker.model import events
from breaker.model.incidents import Action
from breaker.model.wording import quote
from breaker.store import journal, limits
from breaker.views import pauses
from breaker.views.layout import (
    Line,
    Tone,
    labelled,
)
from breaker.views.watching import session
from breaker.views.watching.status import mode_lines

DETAILS = (5, 2, 0)
"""How many calls to show for each session, from the fullest view to the briefest."""
_TONES = {"ok": Tone.PLAIN, "running": Tone.PLAIN, "denied": Tone.BAD, "halted": Tone.BAD}


def frame(project: Path, now: float, detail: int = DETAILS[0]) -> list[Line]:
    """The running sessions, each in the place that its id gives it, so that they do not jump about."""
    in_force = limits.load(project)
    config = in_force.config
    lines = [*mode_lines(in_force), *labelled("Paused", pauses.describe(project, now))]
    shown = [seen for seen in glance.lately(project, config, now) if seen.is_running(now)]
    if not shown:
        shown = list(filter(None, [glance.latest(journal.paths(project), config)]))
        rest = "The last one:" if shown else "Start an agent in this project, and it appears here."
        lines += [Line(), Line(label="Running", text=f"none. {rest}", tone=Tone.QUIET)]
    names = short_ids(seen.id for seen in shown)
    for seen in sorted(shown, key=lambda seen: seen.id):
        described = session.describe(project, seen, names[seen.id], config, now)
        lines += [Line(), *(line for line in described if detail or line.label)]
        lines += labelled("Calls", _latest_calls(seen, project, detail, seen.is_running(now)))
    return lines


def _latest_calls(seen: glance.Glance, project: Path, most: int, running: bool) -> list[Line]:
    calls: dict[int, events.Attempted | events.Finished] = {}
    outcomes: dict[int, str] = {}
    for event in seen.tail:  # newest first, so a call's last word stands
        if isinstance(event, events.Attempted | events.Finished):
            calls.setdefault(event.call.number, event)
        if isinstance(event, events.Finished):
            outcomes.setdefault(event.call.number, event.result.status)
        elif isinstance(event, events.Incident) and event.action != Action.WARN:
            outcomes.setdefault(event.call, "halted" if event.action == Action.HALT else "denied")
    pending = {attempt.call.number for agent in seen.state.agents.values() for attempt in agent.pending}
    lines = []
    for number in sorted(calls)[-most:] if most else []:
        event = calls[number]
        open_ = running and seen.activity != "idle" and number in pending
        outcome = quote(outcomes.get(number, "running" if open_ else "no result"))
        paths = [path.removeprefix(f"{project}{os.sep}") for path in event.call.paths]
        what = quote(" ".join([event.call.tool, *paths]), 40) + (" (subagent)" if event.agent else "")
        lines.append(
            Line(
                f"{number:>{len(str(max(calls)))}} {outcome:9} {what}",
                tone=_TONES.get(outcome, Tone.WARNING),
            )
        )
    return lines
