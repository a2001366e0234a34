"""Running every feature on a request."""

from breaker.features import (
    advice,
    briefing,
    claim,
    goal,
    halt_handoff,
    learning,
    notify,
    nudge,
    plan_limit,
    reruns,
    restart,
    restore,
    retention,
    unpriced,
)
from breaker.features.context import Context

_FEATURES = (
    reruns,
    claim,
    restore,
    briefing,
    goal,
    nudge,
    advice,
    plan_limit,
    unpriced,
    halt_handoff,
    notify,
    restart,
    learning,
    retention,
)


def on_event(context: Context) -> None:
    for feature in _FEATURES:
        with context.reporting():  # a feature's failure must not cost the verdict or the journal
            feature.on_event(context)
