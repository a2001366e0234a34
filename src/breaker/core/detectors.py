"""Which detector looks at which event. Within a scope, the first to find something speaks."""

from __future__ import annotations

from breaker.core import budgets, loops, symptoms, waste
from breaker.core.events import Attempted, Finished, Stopped

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable, Iterator
    from typing import Any

    from breaker.core.config import Config
    from breaker.core.events import Event
    from breaker.core.state import Session
    from breaker.core.verdict import Finding

    Detector = Callable[[Session, Any, Config], Finding | None]
    """It runs after the event is applied, and changes nothing."""

NAMES = {
    "D1": "repeat",
    "D2": "repeated failure",
    "D3": "no progress",
    "D4": "runaway turn",
    "D5": "budget",
    "D6": "thinking",
}


def _loop(detect: Detector) -> Detector:
    """Spare ignored calls, and warn once of one stretch of trouble, whichever detectors see it.

    A loop's episode names its subject, then the last progress. Either, once told of, is old news.
    """

    def detect_once(session: Session, event: Attempted | Finished, config: Config) -> Finding | None:
        if event.call.ignored or not (finding := detect(session, event, config)):
            return None
        if config.mode == "brake" and not finding.advisory:
            return finding
        names = finding.episode.split()[: 1 if config.mode == "brake" else 2]
        told = {name for episode in session.agent(event.agent).warned for name in episode.split()[1:]}
        return finding if told.isdisjoint(names) else None

    return detect_once


BUDGETS: list[tuple[str, Detector]] = [
    ("D5", budgets.session_budget),
    ("D5", budgets.turn_budget),
    ("D4", budgets.turn_calls),
]

DETECTORS: dict[type[Event], list[tuple[str, Detector]]] = {
    Attempted: [
        *BUDGETS,
        ("D2", _loop(loops.repeated_failure)),
        ("D1", _loop(loops.repeat)),
        ("D2", _loop(symptoms.failing_edits)),
        ("D2", _loop(symptoms.persists)),
        ("D2", _loop(symptoms.swings)),
        ("D3", _loop(waste.no_progress)),
        ("D4", _loop(waste.runaway)),
        ("D5", budgets.soft_budget),
    ],
    Finished: [
        ("D2", _loop(symptoms.notice)),
        ("D3", _loop(waste.second_sweep)),
        ("D3", _loop(waste.only_compacting)),
        ("D4", _loop(waste.costly_waiting)),
        ("D5", budgets.soft_budget),
    ],
    Stopped: [("D6", budgets.thinking)],
}


def run(
    detectors: list[tuple[str, Detector]], session: Session, event: Event, config: Config
) -> Iterator[tuple[str, Finding]]:
    for name, detect in detectors:
        if config.enabled(name) and (finding := detect(session, event, config)):
            yield name, finding
