"""Adding a session's signal counts to the user's curves, from which knees are learned."""

from breaker.features.context import Context
from breaker.model.events import Ended, Stopped, Tallied
from breaker.store import curves

_EVERY_CALLS = 200


def on_event(context: Context) -> None:
    counts = context.session.fatigue.curves.values()
    calls = sum(calls for curve in counts for calls, _ in curve.buckets.values())
    if calls < (1 if context.saw(Stopped, Ended) else _EVERY_CALLS):
        return
    try:
        if curves.add(counts):
            context.record(Tallied())
    except OSError:
        context.record(Tallied())  # or every later hook would try again
        raise
