"""Adding a session's signal counts to the user's curves, from which knees are learned."""

from __future__ import annotations

from breaker.core.fatigue import Tallied
from breaker.store import curves

TYPE_CHECKING = False
if TYPE_CHECKING:
    from breaker.live.visit import Visit


def attend(visit: Visit) -> None:
    state = visit.session.fatigue
    try:
        if curves.add(state.tally, already_counted_in=state.tallied):
            visit.record(Tallied())
    except OSError:
        visit.record(Tallied())  # or every later hook would try again
        raise
