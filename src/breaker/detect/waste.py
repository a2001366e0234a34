"""D3 and D4: calls that brought nothing, in a row or over a turn. Strict mode counts every call."""

from breaker.model.calls import Call, Kind
from breaker.model.config import Config
from breaker.model.events import Attempted, Finished
from breaker.model.incidents import Trouble
from breaker.model.verdict import Finding
from breaker.model.wording import count, duration, ending_in, quote
from breaker.state.history import BARREN_COMPACTIONS, History
from breaker.state.session import Agent, Session

_COMPACTIONS_WITHOUT_EDIT = 5
_SOMETHING_NEW = "Try something that has not been tried, act on what is known, or report what is in the way."


def no_progress(session: Session, event: Attempted, config: Config) -> Finding | None:
    agent = session.agent(event.agent)
    history = agent.history
    if config.strict:
        calls = history.streak + _unfinished(agent)
        if calls < config.no_progress or event.call.kind == Kind.EDIT:
            return None
        fact, advice = (
            f"{calls} calls have passed without an edit.",
            "Make an edit, or report what was found.",
        )
        return Finding(
            trouble=Trouble(f"changes-{history.changes}"),
            fact=fact,
            advice=advice,
            calls=_latest(history, calls),
        )
    if history.streak >= config.no_progress:
        since = f"since call {history.progress_at}" if history.progress_at else "in this turn"
        fact = f"{history.streak} calls have brought nothing new {since}."
    elif history.compactions >= BARREN_COMPACTIONS:
        fact = f"The context has been compacted {history.compactions} times with nothing new in between."
    else:
        return None
    return _wasted(history, event, _since_progress(history), fact, history.streak)


def runaway(session: Session, event: Attempted, config: Config) -> Finding | None:
    agent = session.agent(event.agent)
    history = agent.history
    calls, seconds = history.waste, history.waste_seconds
    if config.strict:
        calls += _unfinished(agent)
        seconds += max(event.at - (history.last_at or event.at), 0)
    # One slow call is no runaway.
    if calls < config.runaway_calls and (
        seconds * 1000 < config.runaway_ms or (calls < 2 and not config.strict)
    ):
        return None

    spent = f"{count(calls, 'call')} and {duration(seconds)}"
    if config.strict:
        advice = "What is done and what is left can still be said in a reply."
        return Finding(
            trouble=Trouble("runaway"),
            fact=f"This turn has taken {spent}.",
            advice=advice,
            calls=_latest(history, calls),
        )
    fact = f"This turn has spent {spent} on what brought nothing new, more than its progress makes up for."
    return _wasted(history, event, Trouble("runaway", history.progress_at), fact, calls)


def second_sweep(session: Session, event: Finished, config: Config) -> Finding | None:
    history = session.agent(event.agent).history
    if history.sweep < config.repeat_count:
        return None
    fact = f"The last {history.sweep} pages held only lines that had been read already and are unchanged."
    advice = "Search for what is needed, or act on what is known."
    return _advice(_since_progress(history), fact, advice, _latest(history, history.sweep))


def only_compacting(session: Session, event: Finished, config: Config) -> Finding | None:
    history = session.agent(event.agent).history
    if history.compactions_since_edit < _COMPACTIONS_WITHOUT_EDIT:
        return None
    fact = f"The context has been compacted {history.compactions_since_edit} times without an edit."
    advice = "Findings that are written to a file or a handoff outlast a compaction."
    return _advice(Trouble(f"compacting-{history.changes}"), fact, advice, [])


def _wasted(history: History, event: Attempted, trouble: Trouble, fact: str, calls: int) -> Finding | None:
    if not _is_more_of_the_same(history, event):
        return None
    wasted = [step.number for step in history.steps if step.wasted or not calls]
    fact += f" `{quote(event.call.label)}` {_why(history, event.call)}"
    return Finding(
        trouble=trouble, fact=fact, advice=_SOMETHING_NEW, calls=wasted[-calls:], excerpt=event.call.label
    )


def _why(history: History, call: Call) -> str:
    if call.idle:
        return "does nothing but print its own words."
    if before := history.last(call):
        return f"already ran as call {before.number}{ending_in(before.line)}"
    return "asks again for what earlier calls have shown."


def _is_more_of_the_same(history: History, event: Attempted) -> bool:
    """Only such a call is held back, so that a different and useful one passes at once."""
    call = event.call
    if not history.steps:
        return False
    if call.idle and any(step.wasted and step.target == call.target for step in history.steps[-3:]):
        return True
    if before := history.last(call):
        was_waste = before.wasted and before.changes_and_waits == history.changes_and_waits
        stands = was_waste or history.still_stands(before)
        return stands and not (before.waited or (before.rejected and event.deniable))
    if call.lines and history.files and history.files.covers(call):
        return True
    # Where the wasted calls all differ, the next is denied once. After that, a new one gets its chance.
    if history.denied_at > history.steps[-1].number or call.kind == Kind.EDIT or call.sleeps:
        return False
    return any(
        step.wasted and step.target == call.target and step.number > history.progress_at
        for step in history.steps
    )


def _unfinished(agent: Agent) -> int:
    return sum(not (attempt.denied or attempt.call.ignored) for attempt in agent.pending[:-1])


def _latest(history: History, calls: int) -> list[int]:
    return [step.number for step in history.steps[-calls:]]


def _advice(trouble: Trouble, fact: str, advice: str, calls: list[int]) -> Finding:
    return Finding(trouble=trouble, fact=fact, advice=advice, calls=calls, advisory=True)


def _since_progress(history: History) -> Trouble:
    return Trouble(f"after-{history.progress_at}", history.progress_at)
