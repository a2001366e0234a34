"""Saying how the dollar budget counts a model that has no price."""

from breaker.features.context import Context
from breaker.model.wording import quote
from breaker.spend.prices import CAUTIOUS_IN_WORDS


def on_event(context: Context) -> None:
    if context.config.session_usd is None or not context.config.detect_budget:
        return
    for model in context.session.ledger.unpriced:
        context.tell_once(
            f"breaker knows no price for {quote(model) or 'this model'}, so the budget counts it at "
            f"{CAUTIOUS_IN_WORDS}. `breaker config set prices` gives it the right one."
        )
