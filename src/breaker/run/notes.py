"""What a round's fresh session is told of the run, and of the rounds before it."""

from pathlib import Path

from breaker.errors import BreakerError
from breaker.model.incidents import Action
from breaker.model.wording import printable, quote
from breaker.run.outcome import Outcome, Round
from breaker.store import handoffs

# With the hook's own lines, each part stays under the 10,000 bytes at which harnesses cut context.
_CHECK_BYTES, _TRIED_BYTES, _HANDOFF_BYTES = 4500, 2000, 8500
_MAX_TRIED = 8
_MAX_FILES = 15


def for_next_round(project: Path, check: str, rounds: list[Round]) -> list[str]:
    """In parts, each of which fits a hook's reply."""
    opening = (
        f"breaker: this is round {len(rounds) + 1} of an unattended run. When you end your turn, the check "
        f"`{quote(check, 300)}` is run. If it fails, a fresh session takes over the same files."
    )
    if not rounds:
        return [opening]
    paragraphs = [opening, _changes(rounds[-1]), _failure(rounds[-1]), _tried(rounds)]
    return ["\n\n".join(filter(None, paragraphs)), *_handoff(project, rounds)]


def _changes(last: Round) -> str:
    if not last.changed:
        return f"Round {last.number} changed no file."
    return f"Round {last.number} changed: {_within(quote(', '.join(last.changed[:_MAX_FILES]), 600), 600)}"


def _failure(last: Round) -> str:
    if not last.check:
        return ""
    verdict = f"After it, the check {last.check.verdict}"
    if not last.check.lines:
        return f"{verdict}, and printed nothing."
    return f"{verdict}. From its output:\n\n```\n{_within(last.check.lines, _CHECK_BYTES)}\n```"


def _tried(rounds: list[Round]) -> str:
    """The last word on each trouble, newest first."""
    facts: dict[str, str] = {}
    for each in reversed(rounds):
        if each.result.outcome == Outcome.STALLED:
            facts.setdefault("stall", f"- Round {each.number}: {each.result.reason}")
        for trip in reversed(each.incidents):
            if trip.action != Action.WARN:
                facts.setdefault(trip.subject, f"- Round {each.number}: {trip.fact}")
    listed = _within("\n".join(list(facts.values())[:_MAX_TRIED]), _TRIED_BYTES)
    return listed and f"These were tried and stopped, so a different approach is needed:\n{listed}"


def _handoff(project: Path, rounds: list[Round]) -> list[str]:
    """The latest, which is an earlier round's if the last one left none."""
    for each in reversed(rounds):
        try:
            handoff = handoffs.load(project, each.handoff) if each.handoff else None
        except BreakerError, OSError:
            continue
        if handoff:
            where = printable(str(project / handoff.relative_path))
            text = _within(handoff.text, _HANDOFF_BYTES)
            return [f"breaker: the handoff of round {each.number} (all of it is in {where}):\n\n{text}"]
    return []


def _within(text: str, size: int) -> str:
    data = text.encode(errors="replace")
    return text if len(data) <= size else data[:size].decode(errors="ignore") + "…"
