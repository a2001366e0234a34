"""D2 where the attempts differ and the failure stays: across edits, commands, or edits that never land."""

from breaker.model.calls import Call, Kind
from breaker.model.config import Config
from breaker.model.events import Attempted, Finished
from breaker.model.incidents import Trouble
from breaker.model.verdict import Finding
from breaker.model.wording import quote
from breaker.state.evidence import points
from breaker.state.files import file_of
from breaker.state.history import History
from breaker.state.session import Session
from breaker.state.steps import ATTEMPT_POINTS, Step

_TRIES_AFTER_WARNING = 2
_RETURNS_TO_WARN = 2

_RETHINK = "Check the assumption behind these attempts, and that the changed code is the code that runs."


def notice(session: Session, event: Finished, config: Config) -> Finding | None:
    """The warning that comes before any denial."""
    history = session.agent(event.agent).history
    step = history.last(event.call)
    if not (step and step.points and step.number == event.call.number):
        return None
    if not _deserves_warning(history.without_effect(step.symptom), config):
        return None
    finding = _unchanged(history, event.call, step, event.result.excerpt if event.result.symptom else "")
    finding.advisory, finding.advice = True, _RETHINK
    return finding


def persists(session: Session, event: Attempted, config: Config) -> Finding | None:
    agent, call = session.agent(event.agent), event.call
    history = agent.history
    step = history.last(call) or _latest_variant(history, call)
    if not (step and step.symptom) or call.kind == Kind.EDIT:
        return None
    without_effect = history.without_effect(step.symptom)
    if not (
        _deserves_denial(without_effect, config)
        and any(step.symptom == each.subject for each in agent.warned)
    ):
        return None

    if not points(history, call, history.met(step.symptom)):
        return None
    # One denial makes the agent stop and think. What it then comes up with must be checkable.
    if history.denied_at > without_effect[-1].number and (
        step.key != call.key or history.progress_at > history.denied_at
    ):
        return None
    finding = _unchanged(history, call, step)
    finding.advice = f"{_RETHINK} It can run again after a new finding or a new edit."
    return finding


def failing_edits(session: Session, event: Attempted, config: Config) -> Finding | None:
    agent, call = session.agent(event.agent), event.call
    history = agent.history
    if call.kind != Kind.EDIT or not call.paths:
        return None
    target = file_of(call)
    steps = [step for step in history.steps if step.target == target and step.changes == history.changes]
    calls = [step.number for step in steps if step.symptom == steps[-1].symptom]
    if steps and steps[-1].rejected and event.deniable:
        return None
    if not event.batched:  # then an edit that had no result before the next one did not land
        lost = [each.call for each in agent.pending[:-1] if not (each.denied or each.asked)]
        calls += [
            each.number
            for each in lost
            if each.change and each.paths == call.paths and each.number > history.change_or_wait_at
        ]
    if len(calls) <= config.fail_count or max(history.denied_at, history.progress_at) > max(calls):
        return None
    return Finding(
        trouble=Trouble(f"{target}.{history.changes}", history.progress_at),
        fact=f"{len(calls)} edits of {quote(call.paths[0])} in a row have failed the same way.",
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


def any_deserves_warning(history: History, config: Config) -> bool:
    symptoms = {step.symptom for step in history.steps if step.points}
    return any(_deserves_warning(history.without_effect(symptom), config) for symptom in symptoms)


def _deserves_warning(without_effect: list[Step], config: Config) -> bool:
    in_doubt = any(step.doubt for step in without_effect)
    return (
        len(without_effect) >= config.fail_count + in_doubt or _attempts(without_effect) > config.fail_count
    )


def _deserves_denial(without_effect: list[Step], config: Config) -> bool:
    """The symptom has to have come back since the warning."""
    return _deserves_warning(without_effect[:-1], config) and (
        _attempts(without_effect) >= config.fail_count + _TRIES_AFTER_WARNING
        or len(without_effect) >= 3 * config.fail_count
    )


def _attempts(without_effect: list[Step]) -> float:
    """The evidence, in plain attempts."""
    return sum(step.points for step in without_effect) / ATTEMPT_POINTS


def _latest_variant(history: History, call: Call) -> Step | None:
    """For a new call: the last one of the same program or tool, if that was new too."""
    step = next((step for step in reversed(history.steps) if step.program == call.program), None)
    if not step or call.kind not in (Kind.RUN, Kind.OTHER):
        return None
    return step if sum(each.key == step.key for each in history.steps) == 1 else None


def _unchanged(history: History, call: Call, step: Step, line: str = "") -> Finding:
    met = history.met(step.symptom)
    if all(each.key == call.key for each in met):
        what = "failed the same way" if step.failed or line else "given the same output"
        fact = f"`{quote(call.label)}` has {what} {len(met)} times, whatever was edited in between"
    else:
        fact = f"{len(met)} calls, not all the same, have ended in the same failure"
    return Finding(
        trouble=Trouble(step.symptom, history.progress_at),
        fact=f'{fact}: "{quote(line)}".' if line else f"{fact}.",
        calls=[each.number for each in met],
        excerpt=line or call.label,
    )
