"""Offering a tired session a handoff."""

from pathlib import Path

from breaker.detect import fatigue
from breaker.detect.knee import find_knee
from breaker.features.context import Context
from breaker.model.config import FatigueMode
from breaker.model.events import Finished, KneeLookedUp, Nudged
from breaker.model.wording import count, tokens
from breaker.store import curves, handoffs
from breaker.store.paths import find_checkout


def on_event(context: Context) -> None:
    if context.request.agent or not (
        context.saw(Finished) and fatigue.could_nudge(context.session, context.config)
    ):
        return
    name, lookup = context.session.new_curve(context.config).name, context.session.fatigue.lookup
    if not lookup or lookup.curve != name:
        knee = find_knee(curve) if (curve := curves.load().get(name)) else None
        context.record(KneeLookedUp(curve=name, knee=knee.tokens if knee else 0))
    if context.verdict.stops_call or context.config.paused:
        return
    if reading := fatigue.due(context.session, context.config):
        shown = context.config.fatigue_mode != FatigueMode.OBSERVE
        if shown:
            _offer(context, reading)
        context.record(Nudged(score=reading.score, shown=shown))


def request(checkout: Path, session: str, now: float) -> str:
    """Where and how to write a handoff, for an agent that has only its ordinary tools."""
    return (
        f"A handoff is a Markdown file at {handoffs.new_path(checkout, now, session)} with the headings "
        f"{', '.join(handoffs.REQUIRED)} and, where they apply, {', '.join(handoffs.OPTIONAL)}. "
        "It is given back after the context is cleared or compacted."
    )


def evidence(reading: fatigue.Reading) -> str:
    signals = ", ".join(count(number, name) for name, number in reading.signals.items())
    return f"{signals or 'no signals'} in the last {count(reading.calls, 'call')}"


def _offer(context: Context, reading: fatigue.Reading) -> None:
    facts = f"{evidence(reading)}, at {tokens(reading.context)} tokens of context"
    for_agent = "Whether to clear it is the user's choice; the task itself is unchanged."
    for_person = "Once it has written one, /clear or /compact carries the work into a fresh context."
    if context.config.fatigue_mode == FatigueMode.AUTO and context.session.restart_state.restartable:
        for_agent = "If one is saved when this turn ends, the work goes on from it in a fresh context."
        for_person = "Once it has written one, the context is cleared and the work goes on."
    elif context.config.fatigue_mode == FatigueMode.AUTO:
        for_person += " Auto mode cannot clear the context here, so it acts as suggest."
    how = request(find_checkout(context.request.folder), context.request.session, context.now)
    context.verdict.context.append(f"breaker noticed signs of fatigue: {facts}. {how} {for_agent}")
    context.verdict.notices.append(f"breaker: {facts}. The agent was offered a handoff. {for_person}")
    context.verdict.alert = "breaker suggests a fresh context"
