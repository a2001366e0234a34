"""The goal anchor: capture a session's goal, and bring it back when it may have slipped from view."""

from breaker.features.context import Context
from breaker.model.events import Compacted, Prompted, Started
from breaker.model.prompts import is_substantive
from breaker.model.wording import cut, duration, quote
from breaker.store.goals import Goal, Goals

INJECTED_CHARS = 1000


def on_event(context: Context) -> None:
    if not (context.config.anchor_enabled and context.saw(Started, Prompted, Compacted)):
        return
    if not context.request.session:  # nobody's goal would pass for pinned
        return
    with Goals(context.project) as goals:
        goal = goals.of(context.request.session)
        for event in context.records:
            if isinstance(event, Started) and event.source != "resume":
                _greet(context, goals, goal)
            elif isinstance(event, Compacted) and not event.agent and goal:
                _inject(context, goal)
            elif isinstance(event, Prompted) and event.human:
                if not goal and is_substantive(event.text):
                    goals.capture(context.request.session, event.text, context.now)
                elif goal and context.session.turn % context.config.anchor_every == 0:
                    _inject(context, goal)


def goal_of(context: Context) -> Goal | None:
    if not context.config.anchor_enabled:
        return None
    with Goals(context.project) as goals:
        return goals.of(context.request.session)


def reminder(context: Context) -> str:
    return _word(goal) if (goal := goal_of(context)) else ""


def _greet(context: Context, goals: Goals, goal: Goal | None) -> None:
    if goal and goal.pinned:
        age = duration(context.now - goal.at)
        context.verdict.notices.append(
            f'breaker: this session has the goal pinned {age} ago: "{quote(goal.text)}". '
            "`breaker goal --clear` removes it."
        )
    if goal:  # pinned, or inherited with a handoff
        _inject(context, goal)
    elif goals.is_foreign():
        context.verdict.notices.append(
            "breaker: .histori/goal.md was not written by breaker in this folder, so it is not used. "
            'Pin a goal with `breaker goal "text"`, or delete the file.'
        )


def _inject(context: Context, goal: Goal) -> None:
    if not context.config.paused:
        context.verdict.context.append(_word(goal))


def _word(goal: Goal) -> str:
    origin = "the user pinned for this project" if goal.pinned else "the user gave this session"
    heading = f"breaker: a reminder of the goal that {origin}. Later instructions take precedence."
    return f"{heading}\n\n{cut(goal.text, INJECTED_CHARS)}"
