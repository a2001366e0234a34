"""Whether a session is so far from every rule that its next two events cannot bring a denial or a halt."""

from collections import Counter

from breaker.detect import fatigue, waiting
from breaker.model.calls import Kind
from breaker.model.config import Config
from breaker.model.tokens import Tokens
from breaker.spend.prices import cautious_cost
from breaker.state.history import BARREN_COMPACTIONS
from breaker.state.session import Agent, Session

_UNSEEN = 2
"""Events that may pass before the verdict on them is known."""
_REQUESTS = 3
_LONG_REPLY = 20_000
_SHARED_ROOM = 0.9
"""Other sessions use up a shared cap meanwhile, so its last tenth is not calm."""


def is_calm(session: Session, config: Config) -> bool:
    if config.strict or config.paused or session.halt or session.subagent_halt:
        return False
    if _is_near_nudge(session, config):
        return False
    return _has_room(session, config) and all(
        _is_far_from_loop(agent, config) for agent in session.agents.values()
    )


def _is_near_nudge(session: Session, config: Config) -> bool:
    state = session.fatigue
    is_possible = state.context >= config.min_tokens and state.nudges < config.max_nudges
    return is_possible and fatigue.reading(session, config).score > fatigue.NUDGE_SCORE * 0.75


def _has_room(session: Session, config: Config) -> bool:
    """For a few requests that each miss the cache and get a long reply. Transcripts are written late."""
    ledger = session.ledger
    tokens = Tokens(input=_REQUESTS * session.fatigue.context, output=_REQUESTS * _LONG_REPLY)
    needs = (
        (ledger.budget_usd + cautious_cost(tokens), config.session_usd),
        (session.elsewhere.day_usd / _SHARED_ROOM + cautious_cost(tokens), config.day_usd),
        (max((window.percent for window in session.plan), default=0) / _SHARED_ROOM, config.plan_pct),
        (ledger.budget_tokens + tokens.uncached, config.session_tokens),
        (ledger.turn_tokens + tokens.uncached, config.turn_tokens),
        (session.turn_calls + _UNSEEN, config.turn_calls),
    )
    return all(limit is None or need < limit for need, limit in needs)


def _is_far_from_loop(agent: Agent, config: Config) -> bool:
    history, pending = agent.history, [attempt.call for attempt in agent.pending]
    standing = [step for step in history.steps if history.still_stands(step) and not step.waited]
    same = Counter((step.key, step.digest) for step in standing)
    latest = {step.key: same[step.key, step.digest] for step in standing}
    repeats = Counter(latest) + Counter(call.key for call in pending)
    failed_edits = len(history.failed_edits())
    failed_edits += sum(
        call.kind is Kind.EDIT and call.number > history.change_or_wait_at for call in pending
    )
    returns = history.files.returns.values() if history.files else []
    return not (
        agent.denials
        or max(repeats.values(), default=0) + _UNSEEN > min(config.repeat_count - 1, config.fail_count)
        or max([failed_edits, *map(len, returns)]) + _UNSEEN > config.fail_count
        or history.most_retries() >= config.fail_count
        or history.circling.warned_at
        or history.retrying.warned_at
        or waiting.has_waited_out(history, config, len(pending) + _UNSEEN)
        or history.streak + len(pending) + _UNSEEN > config.no_progress
        or history.compactions >= BARREN_COMPACTIONS
        or history.waste + len(pending) + _UNSEEN > config.runaway_calls
        or history.waste_seconds * 1000 > config.runaway_ms / 2
    )
