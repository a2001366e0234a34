"""What the main agent's context costs, and whether a fresh one would pay for itself. All at list prices."""

from dataclasses import dataclass, replace

from breaker.detect.fatigue import may_nudge
from breaker.model.config import Config, Prices
from breaker.model.events import Spent
from breaker.model.tokens import Tokens
from breaker.spend.prices import cost_of
from breaker.state.requests import SHORTEST_CACHE_SECONDS, Requests
from breaker.state.session import Session

REQUESTS_LEFT = 22
"""What a handoff must pay for itself within. `bench/advice.py` has chosen it."""
MAX_ADVICE = 2

HANDOFF_REQUESTS = 2
HANDOFF_TOKENS = 2_000
REREAD_REQUESTS = 5
REREAD_TOKENS = 25_000
"""About what a session takes in during its first ten requests."""
_REPLY_TOKENS = 400
_MOST_FIRST_TOKENS = 60_000
"""A context that began larger than this began as a copy of another."""
_LEAST_SAVING_USD = 0.25
"""Less is not worth a person's attention."""
_GROWTH = 1.5
"""After any nudge, a context must grow by this factor before its price is news."""

_LARGE_TOKENS = 100_000
_LONGEST_CACHE_SECONDS = 3600
_MISSES = 3


@dataclass(kw_only=True)
class Offer:
    """A fresh context beside the present one."""

    context: int
    fresh_context: int
    request_usd: float
    fresh_request_usd: float
    handoff_usd: float
    """Writing it, filling a new cache, and reading again what the work needs."""

    def saving(self, requests: float) -> float:
        return requests * (self.request_usd - self.fresh_request_usd) - self.handoff_usd


@dataclass(kw_only=True)
class Expiry:
    context: int
    idle_seconds: float
    usd: float
    cached_usd: float


def offer(requests: Requests, prices: Prices) -> Offer | None:
    """None before the first request, and for a model with no known price."""
    if not (latest := requests.latest) or cost_of(latest, prices) is None:
        return None
    context = latest.tokens.prompt
    fresh = min(requests.first_context, _MOST_FIRST_TOKENS) + HANDOFF_TOKENS + REREAD_TOKENS
    now, then = (_usd(latest, _reread(requests, size), prices) for size in (context, fresh))
    once = _usd(latest, _uncached(requests, fresh) + Tokens(output=HANDOFF_TOKENS), prices)
    return Offer(
        context=context,
        fresh_context=fresh,
        request_usd=now,
        fresh_request_usd=then,
        handoff_usd=HANDOFF_REQUESTS * now + once + REREAD_REQUESTS * then,
    )


def due(session: Session, config: Config, requests_left: float = REQUESTS_LEFT) -> Offer | None:
    """The offer, if it is worth making."""
    state = session.fatigue
    if not may_nudge(session, config) or state.advised >= MAX_ADVICE:
        return None
    if state.nudge and state.context < _GROWTH * state.nudged_context:
        return None
    found = offer(state.requests, config.prices)
    return found if found and found.saving(requests_left) >= _LEAST_SAVING_USD else None


def expiry(requests: Requests, prices: Prices, now: float) -> Expiry | None:
    """What the next request costs, if the context is large and its cache has expired."""
    latest = requests.latest
    if not (latest and latest.at and requests.cached) or (context := latest.tokens.prompt) < _LARGE_TOKENS:
        return None
    # Only Anthropic says how long an entry lives. Others mostly keep one for up to an hour.
    is_brief = "claude-" in latest.model.lower() and not requests.hour_cache
    if now - latest.at <= (SHORTEST_CACHE_SECONDS if is_brief else _LONGEST_CACHE_SECONDS):
        return None
    cold = _usd(latest, _uncached(requests, context) + Tokens(output=_REPLY_TOKENS), prices)
    warm = _usd(latest, _reread(requests, context), prices)
    if cold - warm < _LEAST_SAVING_USD:
        return None
    return Expiry(context=context, idle_seconds=now - latest.at, usd=cold, cached_usd=warm)


def early_misses_usd(requests: Requests, prices: Prices) -> float:
    """What the latest early misses have cost in excess, if the cache keeps missing. Otherwise 0."""
    missed = list(filter(None, requests.early_misses))
    if not (latest := requests.latest) or len(missed) < _MISSES:
        return 0.0
    usd = sum(
        _usd(latest, _uncached(requests, size), prices) - _usd(latest, Tokens(cache_read=size), prices)
        for size in missed
    )
    return usd if usd >= _LEAST_SAVING_USD else 0.0


def _usd(like: Spent, tokens: Tokens, prices: Prices) -> float:
    return cost_of(replace(like, tokens=tokens), prices) or 0.0


def _reread(requests: Requests, size: int) -> Tokens:
    """A usual request in a context of this size."""
    if requests.cached:
        return Tokens(cache_read=size, output=_REPLY_TOKENS)
    return Tokens(input=size, output=_REPLY_TOKENS)


def _uncached(requests: Requests, size: int) -> Tokens:
    """Where writing to the cache has no price of its own, it has that of input."""
    return Tokens(cache_write=size, cache_write_1h=size if requests.hour_cache else 0)
