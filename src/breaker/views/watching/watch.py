"""One frame of `breaker watch`."""

import os
from contextlib import suppress
from itertools import islice
from pathlib import Path

from breaker.audit import glance
from breaker.audit.lookup import short_ids
from breaker.audit.places import Places, every_project
from breaker.errors import BreakerError
from breaker.model import events
from breaker.model.config import Config
from breaker.model.incidents import Action
from breaker.model.wording import quote
from breaker.store import limits
from breaker.views import pauses
from breaker.views.layout import Line, Tone, labelled
from breaker.views.watching import caps, session
from breaker.views.watching.status import mode_lines

DETAILS = (5, 2, 0)
"""How many calls to show for each session, from the fullest view to the briefest."""
_MOST = 20
_TONES = {"ok": Tone.PLAIN, "running": Tone.PLAIN, "denied": Tone.BAD, "halted": Tone.BAD}


class Frame:
    """The running sessions at one moment."""

    def __init__(self, project: Path, now: float, *, everywhere: bool = False) -> None:
        self._project, self._now, self._everywhere = project, now, everywhere
        self._in_force = limits.load(project)
        self._configs: dict[Path, Config] = {project: self._in_force.config}
        running = self._running(project)
        for other in every_project(project)[1:] if everywhere else ():
            with suppress(OSError, BreakerError):  # it may be on a disk that is gone
                running = sorted(running + self._running(other), key=lambda seen: -seen.active_at)
                del running[_MOST + 1 :]
        self._count = len(running)
        last = [] if running else [glance.latest(project, self._in_force.config)]
        # Each is in the place that its id gives it, so that they do not jump about.
        self._shown = sorted(filter(None, running[:_MOST] + last), key=lambda seen: seen.id)
        self._names = short_ids((seen.id for seen in self._shown), *{seen.project for seen in self._shown})
        self._places = Places(self._names)

    def lines(self, detail: int = DETAILS[0]) -> list[Line]:
        project, now = self._project, self._now
        lines = [] if self._everywhere else mode_lines(self._in_force)
        lines += labelled("Paused", pauses.describe(project, now))
        with suppress(BreakerError):  # `status` says why the user's store cannot be read
            lines += caps.describe(self._in_force.config, now, {seen.harness for seen in self._shown})
        if not self._count:
            where = "" if self._everywhere else " in this project"
            rest = "The last one:" if self._shown else f"Start an agent{where}, and it appears here."
            lines += [Line(), Line(label="Running", text=f"none. {rest}", tone=Tone.QUIET)]
        elif self._count > _MOST:
            lines += [Line(), Line(f"over {_MOST}. These were active last:", Tone.QUIET, "Running")]
        for seen in self._shown:
            place = self._places.of(seen.harness, seen.id, seen.project)
            config = self._configs[seen.project]
            described = session.describe(seen, self._names[seen.id], place, config, now)
            lines += [Line(), *described[:2], *(line for line in described[2:] if detail or line.label)]
            checkout = Path(place.worktree or seen.project)
            lines += labelled("Calls", _latest_calls(seen, checkout, detail, seen.is_running(now)))
        return lines

    def _running(self, project: Path) -> list[glance.Glance]:
        if project not in self._configs:
            self._configs[project] = limits.load(project).config
        recent = glance.lately(project, self._configs[project], self._now)
        return list(islice((seen for seen in recent if seen.is_running(self._now)), _MOST + 1))


def _latest_calls(seen: glance.Glance, checkout: Path, most: int, running: bool) -> list[Line]:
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
        paths = [path.removeprefix(f"{checkout}{os.sep}") for path in event.call.paths]
        what = quote(" ".join([event.call.tool, *paths]), 40) + (" (subagent)" if event.agent else "")
        lines.append(
            Line(
                f"{number:>{len(str(max(calls)))}} {outcome:9} {what}",
                tone=_TONES.get(outcome, Tone.WARNING),
            )
        )
    return lines
