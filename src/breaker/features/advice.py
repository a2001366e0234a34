"""Saying what a large context costs, while that can still be changed."""

import os

from breaker.detect import price
from breaker.features import nudge
from breaker.features.context import Context
from breaker.features.restart import MAX_RESTARTS
from breaker.model.config import FatigueMode
from breaker.model.events import Finished, Nudged, Prompted, Spent, Stopped
from breaker.model.wording import dollars, duration, tokens
from breaker.store.paths import find_checkout

RUN_UNTIL = "BREAKER_RUN_UNTIL"
"""It is 1 in a round that another can follow."""
ASKING = "write a handoff"
"""A prompt that begins so gets the file's name and headings, on every harness."""
_JUST_SAVED_SECONDS = 600
_MAX_EXPIRY_NOTICES = 2


def on_event(context: Context) -> None:
    if context.request.agent:
        return
    prompts = [each.text for each in context.records if isinstance(each, Prompted) and each.human]
    if any(text.strip("\"'` \n").lower().startswith(ASKING) for text in prompts):
        context.verdict.context.append(f"breaker: {_how(context)}")
    if context.config.paused or context.session.halt or context.verdict.stops_call:
        return
    if context.saw(Finished if _goes_on_unaided(context) else Stopped):
        _advise(context)
    if context.config.fatigue_mode != FatigueMode.OBSERVE:
        if prompts:
            _tell_of_expiry(context)
        if context.saw(Spent):
            _tell_of_misses(context)


def _goes_on_unaided(context: Context) -> bool:
    """Whether the work reaches a fresh context without a person."""
    state = context.session.restart_state
    can_restart = bool(state.restartable) and state.restarts < MAX_RESTARTS
    return os.environ.get(RUN_UNTIL) == "1" or (
        context.config.fatigue_mode == FatigueMode.AUTO and can_restart
    )


def _advise(context: Context) -> None:
    saved = context.session.restart_state.handoff
    if saved and context.now - saved.at < _JUST_SAVED_SECONDS:
        return
    if not (offer := price.due(context.session, context.config)):
        return
    shown = context.config.fatigue_mode != FatigueMode.OBSERVE
    context.record(Nudged(score=0, shown=shown, for_price=True))
    if not shown:
        return
    facts = (
        f"each request costs about {_cents(offer.request_usd)} at {tokens(offer.context)} tokens of context, "
        f"and {_cents(offer.fresh_request_usd)} after a handoff ({dollars(offer.handoff_usd)} once)"
    )
    if _goes_on_unaided(context):
        context.verdict.notices.append(f"breaker: {facts}. The agent was asked for one.")
        context.verdict.context.append(
            f"breaker: {facts}. Unless the task is nearly done, finish the step in hand, write a handoff and "
            f"end your turn. The work then goes on in a fresh context. {_how(context)}"
        )
    else:
        context.verdict.notices.append(f"breaker: {facts}. To hand off, {_what_to_type(context)}.")


def _tell_of_expiry(context: Context) -> None:
    expiry = price.expiry(context.session.fatigue.requests, context.config.prices, context.now)
    if not expiry or not any(context.is_news(f"expiry {number}") for number in range(_MAX_EXPIRY_NOTICES)):
        return
    line = (
        f"breaker: after {duration(expiry.idle_seconds)}, these {tokens(expiry.context)} tokens of context "
        f"have likely left the cache, so this request costs about {dollars(expiry.usd)}, "
        f"not {_cents(expiry.cached_usd)}."
    )
    # Claude Code suggests /clear by itself, though it names no dollars.
    if context.request.harness != "claude" and not context.session.fatigue.nudge:
        line += f" Before a long break, {_what_to_type(context)}."
    context.verdict.notices.append(line)


def _tell_of_misses(context: Context) -> None:
    requests = context.session.fatigue.requests
    if (usd := price.early_misses_usd(requests, context.config.prices)) and context.is_news("early misses"):
        missed = sum(map(bool, requests.early_misses))
        context.verdict.notices.append(
            f"breaker: {missed} of the last {len(requests.early_misses)} requests missed a cache that was "
            f"only minutes old, for {dollars(usd)} extra. Look for what changes the start of the prompt: "
            "an MCP server whose tools come and go, a switch of settings, or a proxy."
        )


def _how(context: Context) -> str:
    return nudge.request(find_checkout(context.request.folder), context.request.session, context.now)


def _what_to_type(context: Context) -> str:
    restartable = context.session.restart_state.restartable
    has_plugin = restartable and not restartable.in_place
    return "type /breaker:break, then /clear" if has_plugin else f'type "{ASKING}", then /clear'


def _cents(usd: float) -> str:
    return dollars(usd) if usd >= 0.01 else f"${usd:.3f}"
