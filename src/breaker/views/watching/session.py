"""One session at a glance: what it is doing, its circuit, and its burn against its budgets."""

from contextlib import suppress
from dataclasses import replace
from enum import StrEnum, auto
from typing import NamedTuple

from breaker.audit.glance import Glance
from breaker.audit.places import Place
from breaker.detect import detectors, fatigue
from breaker.engine import circuit
from breaker.engine.messages import still_halted
from breaker.errors import BreakerError
from breaker.features.nudge import evidence
from breaker.model import events
from breaker.model.config import Config, Mode
from breaker.model.incidents import Scope
from breaker.model.times import format_time
from breaker.model.wording import count, quote, tokens
from breaker.state.session import Session
from breaker.store import pause, plan, roster
from breaker.views import hints, places
from breaker.views.incidents import detector_name
from breaker.views.layout import Line, Tone, labelled
from breaker.views.times import ago
from breaker.views.watching import burn

SHARED_SCOPES = Scope.DAY, Scope.PLAN


class State(StrEnum):
    CLEAR = auto()
    DENYING = auto()
    WAS_HALTED = auto()
    """A subagent was, or the halt no longer holds."""
    OVER_BUDGET = auto()
    """In warn mode."""
    HALTED = auto()
    PAUSED = auto()


class Circuit(NamedTuple):
    state: State
    line: Line
    scope: Scope | None = None
    """Of the halt, or of the budget that is spent."""


def describe(seen: Glance, name: str, place: Place, config: Config, now: float) -> list[Line]:
    state = seen.state
    activity = seen.activity if seen.activity == "ended" or seen.is_running(now) else "last heard of"
    when = f"{activity}{', ' if seen.is_running(now) else ' '}{ago(seen.active_at, now)}"
    parts = quote(f"{seen.harness} {name}"), quote(state.model), count(state.calls, "call"), when
    found, line, scope = circuit_of(seen, config, now)
    remedy = hints.way_on(scope, name) if scope and found is State.HALTED else ""
    run = [Line("started by `breaker run`, in brake mode", tone=Tone.QUIET)] if state.run_settings else []
    return [
        *labelled(
            "Session",
            [Line(" · ".join(filter(None, parts))), Line(f"in {places.label(place)}", Tone.QUIET), *run],
        ),
        *labelled("Circuit", [replace(line, remedy=remedy)]),
        *labelled("Burn", burn.burn(state, replace(config, **state.run_settings))),
        *labelled("Fatigue", _fatigue(state, config)),
    ]


def as_json(seen: Glance, place: Place, config: Config, now: float) -> dict[str, object]:
    state, found = seen.state, circuit_of(seen, config, now)
    tired = fatigue.reading(state, config)
    return {
        "session": seen.id,
        "harness": seen.harness,
        **places.as_json(place),
        "model": state.model_in_use,
        "calls": state.calls,
        "activity": seen.activity,
        "active": format_time(seen.active_at),
        "running": seen.is_running(now),
        "circuit": found.state,
        "reason": found.line.text,
        "burn": burn.as_json(state, replace(config, **state.run_settings)),
        "fatigue": {"score": round(tired.score, 2), "context": tired.context or None, "knee": tired.knee},
    }


def has_tripped(seen: Glance, config: Config, now: float) -> bool:
    """A cap that all sessions share counts only for one that it has halted."""
    found = _circuit(seen, config, now)
    return found.state is not State.CLEAR and bool(seen.state.halt or found.scope not in SHARED_SCOPES)


def circuit_of(seen: Glance, config: Config, now: float) -> Circuit:
    if pause.covers(seen.project, seen.id, now):
        return Circuit(State.PAUSED, Line("paused, so every call goes through", Tone.WARNING))
    return _circuit(seen, config, now)


def _with_shared_totals(seen: Glance, config: Config, now: float) -> Session:
    """Since its last hook, the day's cap may have been spent or have freed up, and so may the plan's."""
    with suppress(BreakerError):  # the day's row says why the user's store cannot be read
        day = roster.day(now, config.day_usd)
        elsewhere = replace(seen.state.elsewhere, day_usd=day.usd, day_frees_at=day.frees_at)
        return replace(seen.state, elsewhere=elsewhere, plan=plan.current(seen.harness, now))
    return seen.state


def _circuit(seen: Glance, config: Config, now: float) -> Circuit:
    state, probe = _with_shared_totals(seen, config, now), events.Prompted(at=now, human=False)
    if seen.activity != "ended":  # a run's settings end with it
        config = replace(config, **state.run_settings)
    if halt := circuit.holding_halt(state, probe, config):
        text = still_halted(halt)[0].removeprefix("breaker ")
        return Circuit(State.HALTED, Line(text, Tone.BAD), halt.scope)
    for _, finding in detectors.run(detectors.BUDGETS, state, probe, config):
        if config.mode == Mode.BRAKE:
            text = f"over budget, so every call is denied. {finding.fact}"
            return Circuit(State.HALTED, Line(text, Tone.BAD), finding.scope)
        text = f"over budget, which warn mode allows. {finding.fact}"
        return Circuit(State.OVER_BUDGET, Line(text, Tone.WARNING), finding.scope)
    if halt := state.halt or state.subagent_halt:
        who = "a subagent was" if halt.agent else "was"
        text = f"{who} halted at call {halt.call} ({detector_name(halt.detector)})"
        return Circuit(State.WAS_HALTED, Line(text, Tone.WARNING))
    if denials := max((agent.denials for agent in state.agents.values()), default=0):
        text = f"{count(denials, 'denial')} with no progress since; {circuit.DENIALS_TO_HALT} halt the turn"
        return Circuit(State.DENYING, Line(text, Tone.WARNING))
    return Circuit(State.CLEAR, Line("clear", Tone.GOOD))


def _fatigue(state: Session, config: Config) -> list[Line]:
    now = fatigue.reading(state, config)
    context = f"context {tokens(now.context)}" if now.context else "context size unknown"
    text = f"score {now.score:.2f} · {context} · knee {tokens(now.knee)} ({now.knee_source})"
    if state.fatigue.nudges:
        text += f" · {count(state.fatigue.nudges, 'nudge')}"
    lines = [Line(text, tone=Tone.WARNING if now.score >= fatigue.NUDGE_SCORE else Tone.PLAIN)]
    return lines + [Line(evidence(now), tone=Tone.QUIET)] * bool(now.signals)
