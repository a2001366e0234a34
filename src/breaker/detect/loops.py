"""D1 and D2 where nothing changes. The attempt under judgement is the last of the agent's `in_flight`."""

from breaker.detect.stalls import TRIES_AFTER_WARNING
from breaker.model.calls import Call
from breaker.model.config import Config
from breaker.model.events import Attempted
from breaker.model.incidents import Trouble
from breaker.model.verdict import Finding
from breaker.model.wording import ending_in, quote
from breaker.state.history import History
from breaker.state.session import Agent, Session
from breaker.state.steps import Step


def repeat(session: Session, event: Attempted, config: Config) -> Finding | None:
    agent, call = session.agent(event.agent), event.call
    history = agent.history
    pending = [
        attempt.call
        for attempt in agent.pending[:-1]
        if not (attempt.denied or attempt.asked or attempt.call.ignored)
    ]
    if config.strict:
        same = [step.number for step in history.steps if step.key == call.key]
    else:
        same = [step.number for step in _unchanged(history, event)]
        pending = [
            other for other in pending if other.number > history.change_or_wait_at and not other.sleeps
        ]
    unanswered = [other.number for other in pending if other.key == call.key]
    if len(same) + len(unanswered) + 1 < config.repeat_count:
        return None
    recent = sorted([step.number for step in history.steps] + [other.number for other in pending])
    window_size = max(config.repeat_window, config.repeat_count)
    window = recent[max(len(recent) + 1 - window_size, 0) :]
    calls = [number for number in window if number in same or number in unanswered]
    if len(calls) + 1 < config.repeat_count:
        return None
    if config.strict:
        return _finding(agent, call, calls, f"was called {len(calls)} times in the last {len(window)} calls")
    what = "was tried {} times and brought nothing new" if unanswered else "gave the same result {} times"
    finding = _finding(agent, call, calls, what.format(len(calls)) + _unchanged_since(calls))
    if call.blind and same and len(calls) + 1 < config.repeat_count + TRIES_AFTER_WARNING:
        finding.advisory, finding.advice = True, "It has probably worked. Look at the result, and go on."
    return finding


def repeated_failure(session: Session, event: Attempted, config: Config) -> Finding | None:
    agent = session.agent(event.agent)
    calls = [step.number for step in _unchanged(agent.history, event) if step.failed]
    if len(calls) < config.fail_count:
        return None
    return _finding(
        agent, event.call, calls, f"failed the same way {len(calls)} times{_unchanged_since(calls)}"
    )


def _unchanged_since(calls: list[int]) -> str:
    return f", with nothing changed since call {calls[0]}"


def _unchanged(history: History, event: Attempted) -> list[Step]:
    """The latest runs of this call, for as long as they came out the same and nothing was changed."""
    same: list[Step] = []
    for step in reversed(history.steps):
        if step.key != event.call.key:
            continue
        if not (history.still_stands(step) and _agrees(step, same, event)):
            break
        same.append(step)
    return same[::-1]


def _agrees(step: Step, later: list[Step], event: Attempted) -> bool:
    # A call that can be denied has got past whatever turned it down before.
    if step.waited or (step.rejected and event.deniable):
        return False
    if event.call.stepwise and not (step.shows_failure or step.wasted):
        return False
    return not later or (step.digest, step.failed) == (later[0].digest, later[0].failed)


def _finding(agent: Agent, call: Call, calls: list[int], what: str) -> Finding:
    history = agent.history
    last = history.last(call)
    return Finding(
        trouble=Trouble(f"{call.key}.{history.changes_and_waits}", history.progress_at),
        fact=f"`{quote(call.label)}` {what}{ending_in(last.line if last else '')}",
        advice=_ADVICE.get("pending" if last and last.pending else call.kind, _CHANGE_SOMETHING),
        calls=calls,
        excerpt=call.label,
    )


_CHANGE_SOMETHING = "Change something first, try another approach, or report what is in the way."
_ADVICE = {
    "edit": "Read the file as it is now and make a different edit, or report what is in the way.",
    "read": "Use what it showed, read something else, or report what is missing.",
    "pending": "The work is still under way. Sleep before asking again, or do something else meanwhile.",
}
