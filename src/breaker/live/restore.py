"""Giving a fresh context the handoff, and after /clear the goal, of the session that it continues."""

from __future__ import annotations

from breaker.core.events import Compacted, Started
from breaker.core.lineage import HandoffRestored, Inherited
from breaker.core.wording import duration, printable
from breaker.live.predecessor import find_predecessor
from breaker.store import handoffs
from breaker.store.goals import Goals

TYPE_CHECKING = False
if TYPE_CHECKING:
    from breaker.core.state import Session
    from breaker.live.visit import Visit
    from breaker.store.handoffs import Handoff

PART_BYTES = 9500
"""With its heading, a part stays under the 10,000 at which harnesses cut context."""
MAX_PARTS = 8
_HALT_STALE_CALLS = 20


def attend(visit: Visit) -> None:
    if any(isinstance(event, Started) and event.source == "clear" for event in visit.records):
        _after_clear(visit)
    elif any(isinstance(event, Compacted) and not event.agent for event in visit.records):
        _restore(visit, waiting_handoff(visit.project, visit.delivery.session, visit.session))


def waiting_handoff(project: str, session_id: str, session: Session) -> Handoff | None:
    """The session's newest handoff, unless it has been restored already."""
    saved = session.lineage.handoff
    if saved and saved.halt_call and session.calls - saved.halt_call > _HALT_STALE_CALLS:
        saved = None  # the work went on after that halt
    tag = handoffs.tag(session_id)
    own = (name for name in handoffs.names(project) if name.endswith(tag) or (saved and name == saved.name))
    handoff = handoffs.load(project, name) if (name := next(own, None)) else None
    return handoff if handoff and handoff.text and handoff.digest != session.lineage.restored else None


def introduce(visit: Visit, handoff: Handoff) -> str:
    """Mark the handoff as restored and tell the person. Returns the line that the model reads first."""
    visit.record(HandoffRestored(digest=handoff.digest))
    which = printable(f"{handoff.relative_path}, written {duration(visit.now - handoff.at)} ago")
    visit.verdict.notices.append(f"breaker restored the handoff {which}.")
    return f"breaker: the handoff from before this context was reset ({which})"


def _after_clear(visit: Visit) -> None:
    if visit.session.lineage.predecessor or not (found := find_predecessor(visit)):
        return
    old_id, old = found
    inherited = Inherited(session=old_id)
    if old.lineage.restarting:
        inherited.restarts, inherited.turn_calls = old.lineage.restarts, old.turn_calls
        inherited.tokens, inherited.usd = old.ledger.budget_tokens, old.ledger.budget_usd
        inherited.turn_tokens = old.ledger.turn_tokens
    visit.record(inherited)
    # Without a handoff, /clear means a new task, which captures a goal of its own.
    if handoff := waiting_handoff(visit.project, old_id, old):
        _restore(visit, handoff)
        if visit.config.anchor_enabled:
            with Goals(visit.project) as goals:
                if (goal := goals.of(old_id)) and not goal.pinned:
                    goals.capture(visit.delivery.session, goal.text, goal.at)


def _restore(visit: Visit, handoff: Handoff | None) -> None:
    if not handoff:
        return
    heading, parts = introduce(visit, handoff), _split(handoff.text)
    for number, part in enumerate(parts[:MAX_PARTS], 1):
        place = f", part {number} of {len(parts)}; the file holds all of it" if len(parts) > 1 else ""
        visit.verdict.context.append(f"{heading}{place}:\n\n{part}")


def _split(text: str) -> list[str]:
    """Between lines where possible."""
    parts = []
    while text:
        part = text[:PART_BYTES].encode()[:PART_BYTES].decode(errors="ignore")
        if part != text and "\n" in part[len(part) // 2 :]:
            part = part[: part.rindex("\n") + 1]
        parts.append(part)
        text = text[len(part) :]
    return parts
