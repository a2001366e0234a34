"""Which detector looks at which event. Within a scope, the first to find something speaks."""

from __future__ import annotations

from breaker.core import budgets, loops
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

BUDGETS: list[tuple[str, Detector]] = [
    ("D5", budgets.session_budget),
    ("D5", budgets.turn_budget),
    ("D4", budgets.turn_calls),
]

DETECTORS: dict[type[Event], list[tuple[str, Detector]]] = {
    Attempted: [
        *BUDGETS,
        ("D2", loops.repeated_failure),
        ("D1", loops.repeat),
        ("D5", budgets.soft_budget),
    ],
    Finished: [("D5", budgets.soft_budget)],
    Stopped: [("D6", budgets.thinking)],
}


def run(
    detectors: list[tuple[str, Detector]], session: Session, event: Event, config: Config
) -> Iterator[tuple[str, Finding]]:
    for name, detect in detectors:
        if config.enabled(name) and (finding := detect(session, event, config)):
            yield name, finding
