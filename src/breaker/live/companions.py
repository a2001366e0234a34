"""The features beside the engine. Each is a module with `attend(visit)`, imported only when it has work."""

from __future__ import annotations

from breaker.core import fatigue
from breaker.core.events import Compacted, Ended, Finished, Prompted, Started, Stopped
from breaker.core.lineage import TurnOver
from breaker.errors import BreakerError

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable

    from breaker.live.visit import Visit

_TALLY_EVERY_CALLS = 200


def _mentions_handoff(visit: Visit) -> bool:
    calls = (event.call for event in visit.records if isinstance(event, Finished))
    return any(
        "handoffs" in " ".join([call.label, *call.paths]) or "take_break" in call.tool for call in calls
    )


def _may_be_tired(visit: Visit) -> bool:
    return (
        visit.saw(Finished) and not visit.delivery.agent and fatigue.could_nudge(visit.session, visit.config)
    )


def _has_counts_to_add(visit: Visit) -> bool:
    tally = visit.session.fatigue.tally
    calls = sum(counts[0] for buckets in tally.values() for counts in buckets.values())
    return calls >= (1 if visit.saw(Stopped, Ended) else _TALLY_EVERY_CALLS)


_COMPANIONS: dict[str, Callable[[Visit], bool]] = {
    "claim": _mentions_handoff,
    "restore": lambda visit: visit.saw(Started, Compacted),
    "anchor": lambda visit: visit.saw(Started, Prompted, Compacted),
    "nudge": _may_be_tired,
    "halt_handoff": lambda visit: any(trip.action == "halt" for trip in visit.verdict.trips),
    "restart": lambda visit: visit.config.fatigue_mode == "auto" and visit.saw(Stopped, TurnOver),
    "learning": _has_counts_to_add,
    "retention": lambda visit: visit.saw(Started, Ended),
}


def attend(visit: Visit) -> None:
    """A companion's failure must not cost the verdict or the journal."""
    for name, has_work in _COMPANIONS.items():
        try:
            if has_work(visit):
                __import__(f"breaker.live.{name}", fromlist=["attend"]).attend(visit)
        except Exception as error:
            from breaker.store.logs import add_error

            is_news = add_error(
                visit.project, visit.delivery.harness, visit.delivery.session, error, visit.now
            )
            if is_news and isinstance(error, BreakerError):
                visit.verdict.notices.append(f"breaker: {error}")
