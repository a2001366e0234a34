"""The goal anchor: capture a session's goal, and bring it back when it may have slipped from view."""

from __future__ import annotations

from breaker.core.events import Compacted, Prompted, Started
from breaker.core.wording import cut, duration, quote
from breaker.store.goals import Goals

TYPE_CHECKING = False
if TYPE_CHECKING:
    from breaker.live.visit import Visit
    from breaker.store.goals import Goal

MIN_CHARS = 20
INJECTED_CHARS = 1000


def attend(visit: Visit) -> None:
    if not visit.config.anchor_enabled or not visit.delivery.session:  # nobody's goal would pass for pinned
        return
    with Goals(visit.project) as goals:
        goal = goals.of(visit.delivery.session)
        for event in visit.records:
            if isinstance(event, Started) and event.source != "resume":
                _greet(visit, goals, goal)
            elif isinstance(event, Compacted) and not event.agent and goal:
                _inject(visit, goal)
            elif isinstance(event, Prompted) and event.human:
                if not goal and is_substantive(event.text):
                    goals.capture(visit.delivery.session, event.text, visit.now)
                elif goal and visit.session.turn % visit.config.anchor_every == 0:
                    _inject(visit, goal)


def goal_of(visit: Visit) -> Goal | None:
    if not visit.config.anchor_enabled:
        return None
    with Goals(visit.project) as goals:
        return goals.of(visit.delivery.session)


def reminder(visit: Visit) -> str:
    return _word(goal) if (goal := goal_of(visit)) else ""


def is_substantive(prompt: str) -> bool:
    prompt = prompt.strip()
    if len(prompt) < MIN_CHARS:
        return False
    first_word = prompt.split(maxsplit=1)[0]
    return not first_word.startswith("/") or first_word.count("/") > 1  # a path is no slash command


def _greet(visit: Visit, goals: Goals, goal: Goal | None) -> None:
    if goal and goal.pinned:
        age = duration(visit.now - goal.at)
        visit.verdict.notices.append(
            f'breaker: this session has the goal pinned {age} ago: "{quote(goal.text)}". '
            "`breaker goal --clear` removes it."
        )
    if goal:  # pinned, or inherited with a handoff
        _inject(visit, goal)
    elif goals.is_foreign():
        visit.verdict.notices.append(
            "breaker: .histori/goal.md was not written by breaker in this folder, so it is not used. "
            'Pin a goal with `breaker goal "text"`, or delete the file.'
        )


def _inject(visit: Visit, goal: Goal) -> None:
    if not visit.config.paused:
        visit.verdict.context.append(_word(goal))


def _word(goal: Goal) -> str:
    origin = "the user pinned for this project" if goal.pinned else "the user gave this session"
    heading = f"breaker: a reminder of the goal that {origin}. Later instructions take precedence."
    return f"{heading}\n\n{cut(goal.text, INJECTED_CHARS)}"
