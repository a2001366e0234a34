"""A simulation of the advice by price on a recorded session.

The advice is always taken where the session went on, and the work is then the same but for its context. That
stays smaller by what the handoff dropped, until the recorded session was compacted.
"""

from collections import defaultdict
from collections.abc import Iterable
from dataclasses import dataclass, field, replace

from breaker.detect import price
from breaker.model.config import Config
from breaker.model.events import Event, Prompted, Spent
from breaker.model.tokens import Tokens
from breaker.spend.prices import cost_of
from breaker.state.session import Session

_COMPACTED = 0.7
"""A prompt under this share of the last one follows a compaction."""

Steps = list[Spent | Prompted]


@dataclass
class Outcome:
    saved: dict[str | float, float] = field(default_factory=lambda: defaultdict(float))
    """Dollars by message, or by its time if it has no id. A handoff is charged to the one after it."""
    advice: int = 0
    requests_after: int = 0
    """After the first advice."""
    expired: bool = False
    missing: bool = False

    @property
    def saved_usd(self) -> float:
        return sum(self.saved.values())


def steps_of(events: Iterable[Event]) -> Steps:
    """The main agent's prompts, and each message once."""
    steps: dict[str | int, Spent | Prompted] = {}
    for event in events:
        if isinstance(event, Spent):
            if isinstance(first := steps.get(event.message), Spent):
                steps[event.message] = replace(first, tokens=first.tokens.largest(event.tokens))
            else:
                steps[event.message or len(steps)] = event
        elif isinstance(event, Prompted) and not event.agent:
            steps[len(steps)] = event
    return list(steps.values())


def simulate(
    steps: Steps, config: Config, requests_left: int = price.REQUESTS_LEFT, *, mid_turn: bool = False
) -> Outcome:
    """`mid_turn` hands off after any request, as auto mode does. Otherwise it waits for a turn's end."""
    outcome, session, prices = Outcome(), Session(), config.prices
    offer: price.Offer | None = None
    dropped = recorded = 0

    def advise() -> price.Offer | None:
        if offer or outcome.advice >= price.MAX_ADVICE:
            return offer
        found = price.due(session, config, requests_left)
        outcome.advice += bool(found)
        return found

    for step in steps:
        if isinstance(step, Prompted):
            offer = advise()
            outcome.expired |= bool(step.human and price.expiry(session.fatigue.requests, prices, step.at))
        elif not (step.agent or step.summed) and step.tokens.prompt:
            if step.tokens.prompt < recorded * _COMPACTED:
                dropped = 0  # a handoff just before that has saved nothing
            elif offer:
                dropped += offer.context - offer.fresh_context
            outcome.requests_after += outcome.advice > 0
            recorded, smaller = step.tokens.prompt, replace(step, tokens=_without(step.tokens, dropped))
            if dropped or offer:
                saved = (cost_of(step, prices) or 0) - (cost_of(smaller, prices) or 0)
                outcome.saved[step.message or step.at] += saved - (offer.handoff_usd if offer else 0)
            session.fatigue.billed(smaller)
            outcome.missing |= bool(price.early_misses_usd(session.fatigue.requests, prices))
            offer = None
            offer = advise() if mid_turn else None
    advise()
    return outcome


def _without(tokens: Tokens, dropped: int) -> Tokens:
    """A request's counts with a smaller context. What is dropped was read from the cache, or missed it."""
    read = min(dropped, tokens.cache_read)
    write = min(dropped - read, tokens.cache_write)
    return replace(
        tokens,
        input=max(tokens.input - (dropped - read - write), 0),
        cache_read=tokens.cache_read - read,
        cache_write=tokens.cache_write - write,
        cache_write_1h=max(tokens.cache_write_1h - write, 0),
    )
