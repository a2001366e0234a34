"""Which detector looks at which event. Within a scope, the first to find something speaks."""

from collections.abc import Callable, Iterator
from typing import Any

from breaker.detect import budgets, loops, stalls, symptoms, waiting, waste
from breaker.model.config import Config, Mode
from breaker.model.events import Attempted, Event, Finished, Loosened, Prompted, Rerun, Stopped
from breaker.model.hashes import digest
from breaker.model.incidents import Detector, Scope, Trouble
from breaker.model.verdict import Finding
from breaker.state.session import Session

Rule = Callable[[Session, Any, Config], Finding | None]
"""It runs after the event is applied, and changes nothing."""


def _loop(detect: Rule) -> Rule:
    """Spare ignored calls, and warn once of one stretch of trouble, whichever detectors see it."""

    def detect_once(session: Session, event: Attempted | Finished, config: Config) -> Finding | None:
        if event.call.ignored or not (finding := detect(session, event, config)):
            return None
        if config.mode == Mode.BRAKE and not finding.advisory:
            return finding
        warned = session.agent(event.agent).warned
        return None if _already_warned(finding.trouble, warned, config.mode) else finding

    return detect_once


def _already_warned(trouble: Trouble, warned: list[Trouble], mode: Mode) -> bool:
    same_subject = any(old.subject == trouble.subject for old in warned)
    no_progress_since = trouble.last_progress is not None and any(
        old.last_progress == trouble.last_progress for old in warned
    )
    return same_subject or (mode is Mode.WARN and no_progress_since)


def _after_restart(rule: Rule) -> Rule:
    """An agent that ends its turn needs no halt, unless something keeps starting it again."""
    return lambda session, event, config: (
        rule(session, event, config) if session.stops > 1 and not event.agent else None
    )


def _loosened(session: Session, event: Loosened, config: Config) -> Finding:
    advice = "Only the user can loosen breaker's limits."
    return Finding(
        trouble=Trouble(digest(event.fact)),
        fact=event.fact,
        advice=advice,
        advisory=True,
        scope=Scope.SESSION,
    )


def _rerun(session: Session, event: Rerun, config: Config) -> Finding:
    cost = f" That has cost about ${event.usd:,.2f}." if event.usd >= 0.005 else ""
    fact = f"The same prompt has ended {event.times} times {event.ending}, with nothing changed.{cost}"
    return Finding(
        trouble=Trouble(f"rerun {event.key}"), fact=fact, advisory=not event.stop, scope=Scope.RESTARTS
    )


BUDGETS: list[tuple[Detector, Rule]] = [
    (Detector.BUDGET, budgets.run_budget),
    (Detector.BUDGET, budgets.day_budget),
    (Detector.BUDGET, budgets.session_budget),
    (Detector.BUDGET, budgets.turn_budget),
    (Detector.RUNAWAY_TURN, budgets.turn_calls),
    (Detector.BUDGET, budgets.plan_limit),
]
_ADVISORIES: list[tuple[Detector, Rule]] = [
    (Detector.BUDGET, rule) for rule in (budgets.soft_budget, budgets.soft_day_budget, budgets.plan_notice)
]

DETECTORS: dict[type[Event], list[tuple[Detector, Rule]]] = {
    Attempted: [
        *BUDGETS,
        (Detector.REPEATED_FAILURE, _loop(loops.repeated_failure)),
        (Detector.REPEAT, _loop(loops.repeat)),
        (Detector.REPEATED_FAILURE, _loop(symptoms.failing_edits)),
        (Detector.REPEATED_FAILURE, _loop(symptoms.persists)),
        (Detector.REPEATED_FAILURE, _loop(symptoms.swings)),
        (Detector.NO_PROGRESS, _loop(waste.no_progress)),
        (Detector.RUNAWAY_TURN, _loop(waste.runaway)),
        (Detector.RUNAWAY_TURN, _loop(waiting.endless)),
        (Detector.REPEATED_FAILURE, _loop(stalls.retrying)),
        (Detector.NO_PROGRESS, _loop(stalls.circling)),
        *_ADVISORIES,
    ],
    Finished: [
        *BUDGETS,
        (Detector.REPEATED_FAILURE, _loop(symptoms.notice)),
        (Detector.REPEATED_FAILURE, _loop(stalls.retrying_notice)),
        (Detector.NO_PROGRESS, _loop(stalls.circling_notice)),
        (Detector.NO_PROGRESS, _loop(waste.second_sweep)),
        (Detector.NO_PROGRESS, _loop(waste.only_compacting)),
        (Detector.RUNAWAY_TURN, _loop(waiting.costly)),
        *_ADVISORIES,
    ],
    Prompted: BUDGETS,
    Rerun: [(Detector.NO_PROGRESS, _rerun)],
    Loosened: [(Detector.LOOSENING, _loosened)],
    Stopped: [
        *((name, _after_restart(rule)) for name, rule in BUDGETS),
        (Detector.BUDGET, budgets.plan_limit),
        (Detector.THINKING, budgets.thinking),
    ],
}


def run(
    detectors: list[tuple[Detector, Rule]], session: Session, event: Event, config: Config
) -> Iterator[tuple[Detector, Finding]]:
    for name, detect in detectors:
        if (finding := detect(session, event, config)) and config.enabled(name):
            yield name, finding
