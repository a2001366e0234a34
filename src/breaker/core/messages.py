"""How a trip is put to the model and to the person. Only the person is told how to lift it."""

from __future__ import annotations

from breaker.core.detectors import NAMES
from breaker.core.wording import quote

TYPE_CHECKING = False
if TYPE_CHECKING:
    from breaker.core.events import Trip
    from breaker.core.verdict import Finding

_OPENINGS = {
    "warn": "breaker noticed",
    "deny": "breaker denied this call",
    "halt": "breaker halted this turn",
}
_WAYS_ON = {
    "loop": "A new prompt clears it; if the repetition is intended, run `breaker pause 30m`.",
    "turn": "A new prompt starts a new turn.",
    "session": "To go on, run `breaker reset`, or raise the budget with `breaker config set`.",
}


def word(trip: Trip, finding: Finding) -> None:
    advice = "" if trip.action == "halt" else finding.advice
    trip.fact = finding.fact
    trip.reason = f"{_OPENINGS[trip.action]} ({_name(trip)}): {finding.fact} {advice}".rstrip()
    trip.excerpt = quote(finding.excerpt, 200)


def for_person(trip: Trip) -> str:
    whose = "a subagent's" if trip.agent else "the"
    if trip.action == "warn":
        where = " in a subagent" if trip.agent else ""
        return f"breaker warning{where} ({_name(trip)}): {trip.fact}"
    done = f"halted {whose} turn" if trip.action == "halt" else f"denied {whose} call"
    return f"breaker {done} ({_name(trip)}): {trip.fact} {_WAYS_ON[trip.scope]}"


def still_halted(halt: Trip) -> tuple[str, str]:
    """For the model, and for the person."""
    reason = f"breaker halted this turn at call {halt.call} ({_name(halt)}), and the halt still holds."
    return reason, f"{reason} {_WAYS_ON[halt.scope]}"


def _name(trip: Trip) -> str:
    return f"{trip.detector}, {NAMES[trip.detector]}"
