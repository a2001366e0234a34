"""Running every feature on a request."""

from breaker.errors import BreakerError
from breaker.features import claim, goal, halt_handoff, learning, nudge, restart, restore, retention
from breaker.features.context import Context
from breaker.store.logs import add_error


def on_event(context: Context) -> None:
    """A feature's failure must not cost the verdict or the journal."""
    request = context.request
    for feature in (claim, restore, goal, nudge, halt_handoff, restart, learning, retention):
        try:
            feature.on_event(context)
        except Exception as error:
            is_news = add_error(context.project, request.harness, request.session, error, context.now)
            if is_news and isinstance(error, BreakerError):
                context.verdict.notices.append(f"breaker: {error}")
