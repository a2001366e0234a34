"""D2 where the attempts differ and the failure stays: across edits, commands, or edits that never land."""

from breaker.detect.stalls import RETHINK, TRIES_AFTER_WARNING
from breaker.model.calls import Call, Kind
from breaker.model.config import Config
from breaker.model.events import Attempted, Finished
from breaker.model.incidents import Trouble
from breaker.model.verdict import Finding
from breaker.model.wording import ending_in, quote
from breaker.state.files import file_of
from breaker.state.history import History
from breaker.state.session import Session
from breaker.state.steps import Step

_RETURNS_TO_WARN = 2


def notice(session: Session, event: Finished, config: Config) -> Finding | None:
    """The warning that comes before any denial."""
    history = session.agent(event.agent).history
    step = history.last(event.call)
    if not (step and step.retried and step.number == event.call.number):
        return None
    if len(history.retries(step.symptom)) < config.fail_count:
        return None
    finding = _unchanged(history, event.call, step)
    finding.advisory, finding.advice = True, RETHINK
    return finding


def persists(session: Session, event: Attempted, config: Config) -> Finding | None:
    history, call = session.agent(event.agent).history, event.call
    step = history.last(call) or _latest_variant(history, call)
    if not (step and step.symptom):
        return None
    retries = history.retries(step.symptom)
    if len(retries) < config.fail_count + TRIES_AFTER_WARNING or not history.is_retry(call, step.symptom):
        return None
    # One denial makes the agent stop and think. What it then comes up with must be checkable.
    if history.denied_at > retries[-1].number and (
        step.key != call.key or history.progress_at > history.denied_at
    ):
        return None
    finding = _unchanged(history, call, step)
    finding.advice = f"{RETHINK} It can run again after a new finding or a new edit."
    return finding


def failing_edits(session: Session, event: Attempted, config: Config) -> Finding | None:
    agent, call = session.agent(event.agent), event.call
    history = agent.history
    if call.kind != Kind.EDIT or not call.paths:
        return None
    target = file_of(call)
    steps = [step for step in history.failed_edits() if step.file == target]
    calls = [step.number for step in steps if step.symptom == steps[-1].symptom]
    if steps and steps[-1].rejected and event.deniable:
        return None
    if not event.batched:  # then an edit that had no result before the next one did not land
        lost = [each.call for each in agent.pending[:-1] if not (each.denied or each.asked)]
        calls += [
            each.number
            for each in lost
            if each.change
            and each.paths == call.paths
            and each.number > max(history.change_or_wait_at, history.progress_at)
        ]
    if len(calls) <= config.fail_count or history.denied_at > max(calls):
        return None
    fact = f"{len(calls)} edits of {quote(call.paths[0])} in a row have failed the same way"
    return Finding(
        trouble=Trouble(f"{target}.{history.changes}", history.progress_at),
        fact=fact + ending_in(steps[-1].line if steps else ""),
        advice="Read the file as it is now and build the edit from that, or report what is in the way.",
        calls=calls,
        excerpt=call.label,
    )


def swings(session: Session, event: Attempted, config: Config) -> Finding | None:
    history, call = session.agent(event.agent).history, event.call
    if not (call.change and history.files and history.files.goes_back(call)):
        return None
    calls = history.files.returns_like(call)
    if len(calls) + 1 < _RETURNS_TO_WARN:
        return None
    return Finding(
        trouble=Trouble(f"swing-{calls[0]}", history.progress_at),
        fact=f"`{quote(call.label)}` goes back and forth: return {len(calls) + 1} to an earlier state.",
        advice="These versions have been tried. Work out why neither does it, or report the conflict.",
        calls=calls,
        excerpt=call.label,
        advisory=len(calls) < max(config.fail_count, _RETURNS_TO_WARN),
    )


def _latest_variant(history: History, call: Call) -> Step | None:
    """For a new call: the last one of the same program or tool, if that was new too."""
    step = next((step for step in reversed(history.steps) if step.program == call.program), None)
    if not step or call.kind not in (Kind.RUN, Kind.OTHER):
        return None
    return step if sum(each.key == step.key for each in history.steps) == 1 else None


def _unchanged(history: History, call: Call, step: Step) -> Finding:
    met = history.met(step.symptom)
    since = f"since call {met[0].number}"
    if all(each.key == call.key for each in met):
        fact = f"`{quote(call.label)}` has failed the same way {len(met)} times {since}, whatever was edited"
    else:
        fact = f"{len(met)} calls {since}, not all the same, have ended in the same failure"
    return Finding(
        trouble=Trouble(step.symptom, history.progress_at),
        fact=fact + ending_in(step.line),
        calls=[each.number for each in met],
        excerpt=step.line or call.label,
    )
