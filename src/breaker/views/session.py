"""One session at a glance: what it is doing, its circuit, and its burn against its budgets."""

import os
from collections.abc import Iterator
from itertools import islice

from breaker.core import circuit, detectors, events, fatigue
from breaker.core.config import Config
from breaker.core.messages import still_halted
from breaker.core.state import Session
from breaker.core.wording import count, quote, tokens
from breaker.errors import BreakerError
from breaker.lean.record import Record, decode
from breaker.live.nudge import evidence
from breaker.store import files, journal, pause
from breaker.views.burn import burn
from breaker.views.lines import Line, labelled
from breaker.views.log import detector_name
from breaker.views.lookup import header
from breaker.views.times import ago

QUIET_SECONDS = 1800
"""A harness that is killed never says that its session ended. After this long, assume so."""
_LONGEST_CALL_SECONDS = 6 * 3600
_TAIL = 120
_PAUSED = Line(text="paused, so every call goes through", tone="warning")
_ACTIVITIES: dict[type[events.Event], str] = {
    events.Started: "idle",
    events.Stopped: "idle",
    events.Interrupted: "idle",
    events.Ended: "ended",
    events.Asked: "waiting for permission",
    events.Prompted: "working",
    events.Attempted: "working",
    events.Finished: "working",
}


class Glance(Record):
    harness: str
    id: str
    state: Session
    tail: list[events.Event]
    """The journal's last records, newest first."""
    activity: str
    active_at: float

    def is_running(self, now: float) -> bool:
        in_call = any(not flight.denied for agent in self.state.agents.values() for flight in agent.in_flight)
        patience = _LONGEST_CALL_SECONDS if in_call and self.activity != "idle" else QUIET_SECONDS
        return self.activity != "ended" and now - self.active_at < patience


def glance(path: str, config: Config) -> Glance | None:
    if not (opened := header(path)):
        return None
    tail = list(_tail(path))
    telling = (each for each in tail if type(each) in _ACTIVITIES)
    last = next((each for each in telling if not (each.agent and isinstance(each, events.Stopped))), opened)
    try:
        state = journal.peek(path, config)
    except (TypeError, AttributeError) as error:
        raise BreakerError(f"{path} holds a record that breaker cannot use ({error}). Delete it.") from None
    activity = _ACTIVITIES.get(type(last), "idle")
    return Glance(
        harness=opened.harness,
        id=opened.session,
        state=state,
        tail=tail,
        activity="idle" if state.halt and activity == "working" else activity,
        active_at=last.at,
    )


def last_activity(path: str) -> float:
    """When a hook last wrote to a journal. `breaker reset` writes to it too, and is no hook."""
    times = (event.at for event in _tail(path) if type(event) in _ACTIVITIES)
    return next(times, 0) or os.path.getmtime(path)


def lately(project: str, config: Config, now: float, seconds: float = _LONGEST_CALL_SECONDS) -> list[Glance]:
    """The sessions whose journals were written in that time, the latest first."""
    found = []
    for path in journal.paths(project):
        try:
            if now - os.path.getmtime(path) > seconds:
                break
            found.append(glance(path, config))
        except FileNotFoundError:
            continue  # pruned meanwhile
    return list(filter(None, found))


def latest(journals: list[str], config: Config) -> Glance | None:
    return next(filter(None, (glance(path, config) for path in journals)), None)


def describe(project: str, seen: Glance, name: str, config: Config, now: float) -> list[Line]:
    state = seen.state
    activity = seen.activity if seen.activity == "ended" or seen.is_running(now) else "last heard of"
    when = f"{activity}{', ' if seen.is_running(now) else ' '}{ago(seen.active_at, now)}"
    parts = quote(f"{seen.harness} {name}"), quote(state.model), count(state.calls, "call"), when
    paused = pause.covers(project, seen.id, now)
    run = [Line(text="started by `breaker run`, in brake mode", tone="quiet")] if state.run_settings else []
    return [
        *labelled("Session", [Line(text=" · ".join(filter(None, parts))), *run]),
        *labelled("Circuit", [_PAUSED if paused else _circuit(seen, config)]),
        *labelled("Burn", burn(state, config.but(**state.run_settings))),
        *labelled("Fatigue", _fatigue(state, config)),
    ]


def is_tripped(seen: Glance, config: Config) -> bool:
    return _circuit(seen, config).tone != "good"


def _circuit(seen: Glance, config: Config) -> Line:
    state, probe = seen.state, events.Prompted(human=False)
    if seen.activity != "ended":  # a run's settings end with it
        config = config.but(**state.run_settings)
    if halt := circuit.holding_halt(state, probe, config):
        return Line(text=still_halted(halt)[1].removeprefix("breaker "), tone="bad")
    for _, finding in detectors.run(detectors.BUDGETS, state, probe, config):
        if config.mode == "brake":
            way_on = "`breaker reset`" if finding.scope == "session" else "A new prompt"
            text = f"over budget, so every call is denied. {finding.fact} {way_on} starts it again."
            return Line(text=text, tone="bad")
        return Line(text=f"over budget, which warn mode allows. {finding.fact}", tone="warning")
    if halt := state.halt or state.subagent_halt:
        who = "a subagent was" if halt.agent else "was"
        return Line(text=f"{who} halted at call {halt.call} ({detector_name(halt.detector)})", tone="warning")
    if strikes := max((agent.strikes for agent in state.agents.values()), default=0):
        text = f"{count(strikes, 'denial')} with no progress since; {circuit.STRIKES_TO_HALT} halt the turn"
        return Line(text=text, tone="warning")
    return Line(text="clear", tone="good")


def _fatigue(state: Session, config: Config) -> list[Line]:
    now = fatigue.reading(state, config)
    context = f"context {tokens(now.context)}" if now.context else "context size unknown"
    text = f"score {now.score:.2f} · {context} · knee {tokens(now.knee)} ({now.knee_source})"
    if state.fatigue.nudges:
        text += f" · {count(state.fatigue.nudges, 'nudge')}"
    lines = [Line(text=text, tone="warning" if now.score >= fatigue.NUDGE_SCORE else "")]
    return lines + [Line(text=evidence(now), tone="quiet")] * bool(now.signals)


def _tail(path: str) -> Iterator[events.Event]:
    for line in islice(files.lines_backwards(path), _TAIL):
        try:
            record = decode(line)
        except (ValueError, TypeError):
            continue
        if isinstance(record, events.Event) and isinstance(record.at, int | float):
            yield record
