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
from breaker.views.layout import Line, labelled
from breaker.views.times import ago
from breaker.views.trips import detector_name
from breaker.views.watching.burn import burn

_PAUSED = Line(text="paused, so every call goes through", tone="warning")


def describe(project: Path, seen: Glance, name: str, config: Config, now: float) -> list[Line]:
    state = seen.state
    activity = seen.activity if seen.activity == "ended" or seen.is_running(now) else "last heard of"
    when = f"{activity}{', ' if seen.is_running(now) else ' '}{ago(seen.active_at, now)}"
    parts = quote(f"{seen.harness} {name}"), quote(state.model), count(state.calls, "call"), when
    paused = pause.covers(project, seen.id, now)
    run = [Line(text="started by `breaker run`, in brake mode", tone="quiet")] if state.run_settings else []
    return [
        *labelled("Session", [Line(text=" · ".join(filter(None, parts))), *run]),
        *labelled("Circuit", [_PAUSED if paused else _circuit(seen, config)]),
        *labelled("Burn", burn(state, replace(config, **state.run_settings))),
        *labelled("Fatigue", _fatigue(state, config)),
    ]


def is_tripped(seen: Glance, config: Config) -> bool:
    return _circuit(seen, config).tone != "good"


def _circuit(seen: Glance, config: Config) -> Line:
    state, probe = seen.state, events.Prompted(human=False)
    if seen.activity != "ended":  # a run's settings end with it
        config = replace(config, **state.run_settings)
    if halt := circuit.holding_halt(state, probe, config):
        return Line(text=still_halted(halt)[1].removeprefix("breaker "), tone="bad")
    for _, finding in detectors.run(detectors.BUDGETS, state, probe, config):
        if config.mode == Mode.BRAKE:
            way_on = "`breaker reset`" if finding.scope == Scope.SESSION else "A new prompt"
            text = f"over budget, so every call is denied. {finding.fact} {way_on} starts it again."
            return Line(text=text, tone="bad")
        return Line(text=f"over budget, which warn mode allows. {finding.fact}", tone="warning")
    if halt := state.halt or state.subagent_halt:
        who = "a subagent was" if halt.agent else "was"
        return Line(text=f"{who} halted at call {halt.call} ({detector_name(halt.detector)})", tone="warning")
    if denials := max((agent.denials for agent in state.agents.values()), default=0):
        text = f"{count(denials, 'denial')} with no progress since; {circuit.DENIALS_TO_HALT} halt the turn"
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
