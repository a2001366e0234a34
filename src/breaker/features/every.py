"""Running every feature on a request."""

from breaker.features import claim, goal, halt_handoff, learning, nudge, restart, restore, retention, unpriced
from breaker.features.context import Context


def on_event(context: Context) -> None:
    for feature in (claim, restore, goal, nudge, unpriced, halt_handoff, restart, learning, retention):
        with context.reporting():  # a feature's failure must not cost the verdict or the journal
            feature.on_event(context)
