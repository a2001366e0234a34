"""The loop detectors. The attempt under judgement is the last of the agent's `in_flight`."""

from __future__ import annotations

from breaker.core.verdict import Finding

TYPE_CHECKING = False
if TYPE_CHECKING:
    from breaker.core.config import Config
    from breaker.core.events import Attempted
    from breaker.core.history import Step
    from breaker.core.state import Session


def repeat(session: Session, event: Attempted, config: Config) -> Finding | None:
    same = _same_steps(session, event)
    return _finding(event, same, "gave the same result") if len(same) + 1 >= config.repeat_count else None


def repeated_failure(session: Session, event: Attempted, config: Config) -> Finding | None:
    same = [step for step in _same_steps(session, event) if step.failed]
    return _finding(event, same, "failed the same way") if len(same) >= config.fail_count else None


def _same_steps(session: Session, event: Attempted) -> list[Step]:
    steps = [step for step in session.agent(event.agent).history.steps if step.key == event.call.key]
    return [step for step in steps if step.digest == steps[-1].digest]


def _finding(event: Attempted, steps: list[Step], what: str) -> Finding:
    from breaker.core.wording import quote

    return Finding(
        episode=event.call.key,
        fact=f"`{quote(event.call.label)}` {what} {len(steps)} times, with nothing changed in between.",
        advice="Change something first, try another approach, or report what is in the way.",
        calls=[step.number for step in steps],
        excerpt=event.call.label,
    )
