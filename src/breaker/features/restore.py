"""Giving a fresh context the handoff, and after /clear the goal, of the session that it continues."""

from pathlib import Path

from breaker.features.context import Context
from breaker.features.predecessor import find_predecessor
from breaker.model.events import Compacted, HandoffRestored, Inherited, Started
from breaker.model.wording import duration, printable
from breaker.state.session import Session
from breaker.store import handoffs
from breaker.store.goals import Goals
from breaker.store.handoffs import Handoff
from breaker.store.paths import state_folder

PART_BYTES = 9500
"""With its heading, a part stays under the 10,000 at which harnesses cut context."""
MAX_PARTS = 8
_HALT_STALE_CALLS = 20


def on_event(context: Context) -> None:
    if any(isinstance(event, Started) and event.source == "clear" for event in context.records):
        _after_clear(context)
    elif any(isinstance(event, Compacted) and not event.agent for event in context.records):
        _restore(context, waiting_handoff(context.project, context.request.session, context.session))


def waiting_handoff(project: Path, session_id: str, session: Session) -> Handoff | None:
    """The newest handoff that the session's agent wrote, unless it has been restored already."""
    saved = session.restart_state.handoff
    if saved and saved.halt_call:
        saved = None
    tag = handoffs.tag(session_id)
    own = (name for name in handoffs.names(project) if name.endswith(tag) or (saved and name == saved.name))
    handoff = handoffs.load(project, name) if (name := next(own, None)) else None
    return handoff if handoff and handoff.text and handoff.digest != session.restart_state.restored else None


def introduce(context: Context, handoff: Handoff) -> str:
    """Mark the handoff as restored and tell the person. Returns the line that the model reads first."""
    context.record(HandoffRestored(digest=handoff.digest))
    which = printable(f"{handoff.relative_path}, written {duration(context.now - handoff.at)} ago")
    context.verdict.notices.append(f"breaker restored the handoff {which}.")
    return f"breaker: the handoff from before this context was reset ({which})"


def _after_clear(context: Context) -> None:
    if context.session.restart_state.predecessor or not (found := find_predecessor(context)):
        return
    old_id, old = found
    inherited = Inherited(session=old_id)
    if old.restart_state.restarting:
        inherited.restarts, inherited.turn_calls = old.restart_state.restarts, old.turn_calls
        inherited.tokens, inherited.usd = old.ledger.budget_tokens, old.ledger.budget_usd
        inherited.turn_tokens = old.ledger.turn_tokens
    context.record(inherited)
    saved = old.restart_state.handoff
    if saved and saved.halt_call and old.calls - saved.halt_call <= _HALT_STALE_CALLS:
        # Nobody asked for this one, and the halted task may well be given up.
        context.verdict.notices.append(
            f"breaker: the last session was halted. To go on with its task, have the agent read "
            f"{state_folder(context.project) / handoffs.FOLDER / saved.name}"
        )
    # Without a handoff, /clear means a new task, which captures a goal of its own.
    elif handoff := waiting_handoff(context.project, old_id, old):
        _restore(context, handoff)
        if context.config.anchor_enabled:
            with Goals(context.project) as goals:
                if (goal := goals.of(old_id)) and not goal.pinned:
                    goals.capture(context.request.session, goal.text, goal.at)


def _restore(context: Context, handoff: Handoff | None) -> None:
    if not handoff:
        return
    heading, parts = introduce(context, handoff), _split(handoff.text)
    for number, part in enumerate(parts[:MAX_PARTS], 1):
        place = f", part {number} of {len(parts)}; the file holds all of it" if len(parts) > 1 else ""
        context.verdict.context.append(f"{heading}{place}:\n\n{part}")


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
