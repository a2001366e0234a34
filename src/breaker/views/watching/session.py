"""One session at a glance: what it is doing, its circuit, and its burn against its budgets."""

from dataclasses import replace
from pathlib import Path

from breaker.audit.glance import Glance
from breaker.detect import detectors, fatigue
from breaker.engine import circuit
from breaker.engine.messages import still_halted
from breaker.features.nudge import evidence
from breaker.model import events
from breaker.model.config import Config, Mode
from breaker.model.incidents import Scope
from breaker.model.wording import count, quote, tokens
from breaker.state.session import Session
from breaker.store import pause
from breaker.views.incidents import detector_name
from breaker.views.layout import (
    Line,
    Tone,
    labelled,
)
from breaker.views.times import ago
from breaker.views.watching.burn import burn

_PAUSED = Line("paused, so every call goes through", tone=Tone.WARNING)


def describe(project: Path, seen: Glance, name: str, config: Config, now: float) -> list[Line]:
    state = seen.state
    activity = seen.activity if seen.activity == "ended" or seen.is_running(now) else "last heard of"
    when = f"{activity}{', ' if seen.is_running(now) else ' '}{ago(seen.active_at, now)}"
    parts = quote(f"{seen.harness} {name}"), quote(state.model), count(state.calls, "call"), when
    paused = pause.covers(project, seen.id, now)
    run = [Line("started by `breaker run`, in brake mode", tone=Tone.QUIET)] if state.run_settings else []
    return [
        *labelled("Session", [Line(" · ".join(filter(None, parts))), *run]),
        *labelled("Circuit", [_PAUSED if paused else _circuit(seen, config)]),
        *labelled("Burn", burn(state, replace(config, **state.run_settings))),
        *labelled("Fatigue", _fatigue(state, config)),
    ]


def is_stopped(seen: Glance, config: Config) -> bool:
    return _circuit(seen, config).tone != Tone.GOOD


def _circuit(seen: Glance, config: Config) -> Line:
    state, probe = seen.state, events.Prompted(human=False)
    if seen.activity != "ended":  # a run's settings end with it
        config = replace(config, **state.run_settings)
    if halt := circuit.holding_halt(state, probe, config):
        reason, for_person = still_halted(halt)
        return Line(reason.removeprefix("breaker "), Tone.BAD, remedy=for_person.removeprefix(reason).strip())
    for _, finding in detectors.run(detectors.BUDGETS, state, probe, config):
        if config.mode == Mode.BRAKE:
            way_on = "`breaker reset`" if finding.scope == Scope.SESSION else "A new prompt"
            text = f"over budget, so every call is denied. {finding.fact}"
            return Line(text, Tone.BAD, remedy=f"{way_on} starts it again.")
        return Line(f"over budget, which warn mode allows. {finding.fact}", tone=Tone.WARNING)
    if halt := state.halt or state.subagent_halt:
        who = "a subagent was" if halt.agent else "was"
        return Line(f"{who} halted at call {halt.call} ({detector_name(halt.detector)})", tone=Tone.WARNING)
    if denials := max((agent.denials for agent in state.agents.values()), default=0):
        text = f"{count(denials, 'denial')} with no progress since; {circuit.DENIALS_TO_HALT} halt the turn"
        return Line(text, tone=Tone.WARNING)
    return Line("clear", tone=Tone.GOOD)


def _fatigue(state: Session, config: Config) -> list[Line]:
    now = fatigue.reading(state, config)
    context = f"context {tokens(now.context)}" if now.context else "context size unknown"
    text = f"score {now.score:.2f} · {context} · knee {tokens(now.knee)} ({now.knee_source})"
    if state.fatigue.nudges:
        text += f" · {count(state.fatigue.nudges, 'nudge')}"
    lines = [Line(text, tone=Tone.WARNING if now.score >= fatigue.NUDGE_SCORE else Tone.PLAIN)]
    return lines + [Line(evidence(now), tone=Tone.QUIET)] * bool(now.signals)
