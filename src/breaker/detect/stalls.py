"""D2 and D3 by the weight of evidence, where no call need repeat exactly. A warning comes first."""

from collections.abc import Callable
from dataclasses import replace
from itertools import takewhile

from breaker.describe.sketches import likeness
from breaker.model.calls import Call, Kind
from breaker.model.config import Config
from breaker.model.events import Attempted, Finished
from breaker.model.incidents import Trouble
from breaker.model.verdict import Finding
from breaker.model.wording import count, ending_in, quote
from breaker.state import weights
from breaker.state.evidence import Evidence
from breaker.state.files import Edit, file_of
from breaker.state.history import History
from breaker.state.session import Agent, Session
from breaker.state.steps import Step

TRIES_AFTER_WARNING = 2
_REWORDED = 0.5
RETHINK = "Check the assumption behind these attempts, and that the changed code is the code that runs."
_MOVE_ON = "Act on what is known, try another approach, or report what is in the way."


def circling_notice(session: Session, event: Finished, config: Config) -> Finding | None:
    agent = session.agent(event.agent)
    return _notice(agent, event.call, agent.history.circling, _circling)


def circling(session: Session, event: Attempted, config: Config) -> Finding | None:
    history = session.agent(event.agent).history
    if not history.circling.is_enough(weights.CIRCLING):
        return None
    step = asked_again(history, event)
    return _circling(history, event.call, step) if step else None


def retrying_notice(session: Session, event: Finished, config: Config) -> Finding | None:
    agent = session.agent(event.agent)
    return _notice(agent, event.call, agent.history.retrying, _retrying)


def retrying(session: Session, event: Attempted, config: Config) -> Finding | None:
    history = session.agent(event.agent).history
    if not history.retrying.is_enough(weights.RETRYING):
        return None
    if not (step := tried_again(history, event, config)):
        return None
    finding = _retrying(history, event.call, step)
    finding.advice += " It can run again after a new edit."
    return finding


def asked_again(history: History, event: Attempted) -> Step | None:
    """The last look at what this call asks about, if nothing has been changed since. All others pass."""
    call = event.call
    if call.kind == Kind.NOTE or call.sleeps or call.stepwise:
        return None
    is_look = call.kind in (Kind.READ, Kind.SEARCH)
    if is_look:
        standing = list(takewhile(lambda step: not step.edit, reversed(history.steps)))
    else:
        standing = [step for step in reversed(history.steps) if step.changes == history.changes]
    if step := history.last(call):
        return step if step in standing and not (step.rejected or step.pending) else None
    # Another way to ask the same is denied once, and then gets its chance.
    if call.change or history.has_open_denial():
        return None
    file = file_of(call) if call.paths else None
    for step in standing:
        if step.target == call.target or step.file == file:
            return step if is_look or step.stale else None  # a command's new options may be the remedy
    if call.kind == Kind.SEARCH and history.steps[-1].stale:
        alike = (step for step in standing if step.stale and likeness(step.words, call.words) >= _REWORDED)
        return next(alike, None)
    return None


def tried_again(history: History, event: Attempted, config: Config) -> Step | None:
    """The last run of this check, if it showed nothing new and edits have only gone over the same lines."""
    step = history.last(event.call)
    if not (step and step.stale and step.is_check):
        return None
    if sum(each.stale and each.is_check for each in history.steps) < config.fail_count + TRIES_AFTER_WARNING:
        return None
    # One denial makes the agent stop and think. What it then comes up with must be checkable.
    if history.progress_at > history.denied_at > step.number:
        return None
    edits = {each.edit for each in history.since(step) if each.edit}
    return step if step.changes == history.changes or Edit.REWRITE in edits else None


def _notice(
    agent: Agent, call: Call, evidence: Evidence, describe: Callable[[History, Call, Step], Finding]
) -> Finding | None:
    if evidence.warned_at != call.number or agent.denials:
        return None
    return replace(describe(agent.history, call, agent.history.steps[-1]), advisory=True)


def _circling(history: History, call: Call, step: Step) -> Finding:
    stale = [each.number for each in history.steps if each.stale] or [step.number]
    calls = sum(each.number >= stale[0] for each in history.steps)
    fact = f"{len(stale)} of the {calls} calls since call {stale[0]} have brought little or nothing new."
    return Finding(
        trouble=Trouble(f"circling-{history.circling.warned_at}", history.progress_at),
        fact=f"{fact} {_what_came_back(history, call, step)}",
        advice=_MOVE_ON,
        calls=stale,
        excerpt=call.label,
    )


def _retrying(history: History, call: Call, step: Step) -> Finding:
    stale = [each for each in history.steps if each.stale and each.is_check]
    first = min(stale[0], _first_like(history, step), key=lambda each: each.number)
    edits = count(sum(bool(each.edit) for each in history.since(first)), "edit")
    fact = f"Since call {first.number}, through {edits}, {count(len(stale), 'run')} showed nothing new."
    return Finding(
        trouble=Trouble(step.symptom or step.digest, history.progress_at),
        fact=f"{fact} {_what_came_back(history, call, step)}",
        advice=RETHINK,
        calls=[each.number for each in stale],
        excerpt=step.line or call.label,
    )


def _what_came_back(history: History, call: Call, step: Step) -> str:
    """`step` is the call's own result, or for a call that has not run, the last one like it."""
    first = _first_like(history, step)
    if step.number != call.number:
        what = f"asks again for what call {step.number} showed"
    elif first is not step:
        same = "failed the same way" if step.shows_failure else "gave the same output"
        what = f"{same} as call {first.number}"
    else:
        what = "showed mostly lines that were seen before" if step.digest else "showed nothing"
    return f"`{quote(call.label)}` {what}{ending_in(step.line)}"


def _first_like(history: History, step: Step) -> Step:
    return next(each for each in history.steps if each is step or each.is_like(step))
