"""Offering a tired session a handoff."""

from __future__ import annotations

from breaker.core import fatigue
from breaker.core.knee import find_knee
from breaker.core.wording import count, tokens
from breaker.store import curves, handoffs

TYPE_CHECKING = False
if TYPE_CHECKING:
    from breaker.live.visit import Visit


def attend(visit: Visit) -> None:
    name, lookup = fatigue.curve_of(visit.session, visit.config), visit.session.fatigue.lookup
    if not lookup or lookup.curve != name:
        knee = find_knee(curve) if (curve := curves.load().get(name)) else None
        visit.record(fatigue.KneeLookedUp(curve=name, knee=knee.tokens if knee else 0))
    if visit.verdict.action in ("deny", "halt") or visit.config.paused:
        return
    if reading := fatigue.due(visit.session, visit.config):
        shown = visit.config.fatigue_mode != "observe"
        if shown:
            _offer(visit, reading)
        visit.record(fatigue.Nudged(score=reading.score, shown=shown))


def request(project: str, session: str, now: float) -> str:
    """Where and how to write a handoff, for an agent that has only its ordinary tools."""
    return (
        f"A handoff is a Markdown file at {handoffs.new_path(project, now, session)} with the headings "
        f"{', '.join(handoffs.REQUIRED)} and, where they apply, {', '.join(handoffs.OPTIONAL)}. "
        "It is given back after the context is cleared or compacted."
    )


def evidence(reading: fatigue.Reading) -> str:
    signals = ", ".join(count(number, name) for name, number in reading.signals.items())
    return f"{signals or 'no signals'} in the last {count(reading.calls, 'call')}"


def _offer(visit: Visit, reading: fatigue.Reading) -> None:
    facts = f"{evidence(reading)}, at {tokens(reading.context)} tokens of context"
    for_agent = "Whether to clear it is the user's choice; the task itself is unchanged."
    for_person = "Once it has written one, /clear or /compact carries the work into a fresh context."
    if visit.config.fatigue_mode == "auto" and visit.session.lineage.restartable:
        for_agent = "If one is saved when this turn ends, the work goes on from it in a fresh context."
        for_person = "Once it has written one, the context is cleared and the work goes on."
    elif visit.config.fatigue_mode == "auto":
        for_person += " Auto mode cannot clear the context here, so it acts as suggest."
    how = request(visit.project, visit.delivery.session, visit.now)
    visit.verdict.context.append(f"breaker noticed signs of fatigue: {facts}. {how} {for_agent}")
    visit.verdict.notices.append(f"breaker: {facts}. The agent was offered a handoff. {for_person}")
    visit.verdict.alert = "breaker suggests a fresh context"
