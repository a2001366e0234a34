"""Judging a result against the agent's history: progress, waste or neither."""

from breaker.model.calls import Call, Kind, Outcome, Result, Status
from breaker.model.config import Config
from breaker.model.events import Finished
from breaker.state import evidence
from breaker.state.files import Files
from breaker.state.history import History, PendingCall
from breaker.state.steps import Step

_MAX_STEPS = 40
_MAX_THINKING_SECONDS = 300


def record(history: History, event: Finished, attempt: PendingCall, config: Config) -> bool:
    """Take in a result, and say whether it makes up for earlier denials."""
    call, result = event.call, event.result
    if attempt.at >= history.last_at:
        history.reply_at = call.number
    seconds = _clock(history, event, attempt, config)
    if call.ignored or result.status in (Status.REFUSED, Status.CANCELLED):
        result.outcome = Outcome()
        if call.ignored and (call.change or call.sleeps):
            history.count_change_or_wait(call.number, changed=bool(call.change))
        return False
    if result.status == Status.FAILED and not (result.symptom or result.pending):
        result.symptom, result.confirms = result.digest, False  # flagged after its text was summarised
    step, outcome = _assess(history, call, result)
    evidence.track(history, call, result, step)
    result.outcome, step.rejected = outcome, step.failed and not attempt.deniable
    history.steps.append(step)
    del history.steps[: -max(_MAX_STEPS, config.repeat_window, config.repeat_count, 3 * config.fail_count)]
    _count(history, step, outcome)
    _count_waste(history, outcome, seconds, config)
    # While a failure outlasts the edits, one more edit is only another attempt.
    return outcome.progress and not (call.kind == Kind.EDIT and _is_stuck(history, config))


def _assess(history: History, call: Call, result: Result) -> tuple[Step, Outcome]:
    """Also takes the call's change and its result into the history's memory."""
    files = history.files = history.files or Files()
    before = history.last(call)
    step = Step(number=call.number, key=call.key, kind=call.kind, program=call.program, digest=result.digest)
    step.failed = result.status != Status.OK
    step.waited = call.sleeps and not result.final
    step.pending, step.for_effect = result.pending, _is_run_for_effect(call, result)
    outcome = Outcome(
        failed=step.failed and (call.kind != Kind.SEARCH or bool(result.digest)),
        failed_check=call.check and (step.failed or bool(result.symptom)),
    )
    in_context, is_new = history.see(result.digest)

    if _lands(call, result):
        step.edit = files.place(call)
        outcome.edited, outcome.undid = call.kind == Kind.EDIT or bool(call.paths), files.goes_back(call)
        is_new_change = files.is_new(call)
        files.change(call)
    else:
        is_new_change = not (before or step.waited) and _may_have_changed_something(history, call, result)
    if is_new_change or outcome.undid or step.waited:
        history.count_change_or_wait(call.number, changed=is_new_change or outcome.undid)
    step.changes_and_waits, step.changes = history.changes_and_waits, history.changes

    if call.kind not in (Kind.READ, Kind.SEARCH, Kind.NOTE):
        files.paged = {}  # it may have written to any file
    elif call.lines and not step.failed:
        outcome.paged_again = files.page(call) and is_new and not before
    if call.kind == Kind.READ and not step.failed:
        outcome.reread = outcome.paged_again or (bool(result.digest) and not is_new)

    if call.kind == Kind.EDIT and (is_new_change or is_new):
        outcome.progress = is_new_change or not (step.failed or outcome.undid)
    elif is_new and not outcome.paged_again:
        outcome.progress = call.kind != Kind.NOTE
        step.moved = bool(before) and _looks_outside(files, call)
        step.learned = step.moved or (outcome.progress and not before)
    elif before and not step.waited:
        if history.still_stands(before):
            outcome.repeated = (before.digest, before.failed) == (step.digest, step.failed)
            outcome.wasted = in_context or not result.digest
    elif not (step.waited or is_new_change or outcome.edited or call.kind == Kind.NOTE):
        step.first = in_context and not _is_routine(result)
        outcome.wasted = step.first or outcome.paged_again
    step.wasted = outcome.wasted
    return step, outcome


def _lands(call: Call, result: Result) -> bool:
    """A command can make its change and then fail."""
    return bool(call.change) and (result.status == Status.OK or call.kind == Kind.RUN)


def _is_run_for_effect(call: Call, result: Result) -> bool:
    """Such as a click or a cleanup, which other work may make necessary again. Not so an edit of a text."""
    if result.status != Status.OK or result.symptom or call.check or (call.kind == Kind.EDIT and call.paths):
        return False
    return bool(call.change) or (call.kind in (Kind.RUN, Kind.OTHER) and not result.digest)


def _may_have_changed_something(history: History, call: Call, result: Result) -> bool:
    """For a new command whose words do not tell. One that answers a denial may well be the remedy."""
    if call.kind != Kind.RUN or call.check or result.status != Status.OK or result.symptom:
        return False
    return not result.digest or result.confirms or history.has_open_denial()


def _looks_outside(files: Files, call: Call) -> bool:
    """Whether a new result is more than the agent's own edit, seen again."""
    return call.kind in (Kind.RUN, Kind.OTHER, Kind.WAIT) or (
        call.kind == Kind.READ and not files.has_changed(call)
    )


def _is_routine(result: Result) -> bool:
    """A new call may well end as others did: in "ok", in "queued", or with an id of its own."""
    return result.confirms or result.pending or (result.noisy and not result.symptom)


def _is_stuck(history: History, config: Config) -> bool:
    latest = next((step for step in reversed(history.steps) if step.symptom), None)
    return latest is not None and len(history.without_effect(latest.symptom)) >= config.fail_count


def _count(history: History, step: Step, outcome: Outcome) -> None:
    if outcome.progress:
        history.progress_at, history.waits, history.sweep, history.compactions = step.number, 0, 0, 0
        history.moved_at = step.number if step.moved else history.moved_at
    else:
        history.waits += step.waited
        history.sweep += outcome.paged_again
    if outcome.edited:
        history.compactions_since_edit = 0


def _count_waste(history: History, outcome: Outcome, seconds: float, config: Config) -> None:
    if outcome.wasted or config.strict:
        history.streak = 0 if config.strict and outcome.edited else history.streak + 1
        history.waste += 1
        history.waste_seconds += seconds
    elif outcome.progress:
        history.streak = 0
        history.waste_seconds -= history.waste_seconds / max(history.waste, 1)
        history.waste = max(history.waste - 1, 0)


def _clock(history: History, event: Finished, attempt: PendingCall, config: Config) -> float:
    """The time that the call took, with the model's thinking before it. A long gap is idleness."""
    since, history.last_at = history.last_at or attempt.at, max(history.last_at, event.at)
    if not config.strict and attempt.asked:
        return 0.0
    if not config.strict and attempt.at - since > _MAX_THINKING_SECONDS:
        since = attempt.at
    return max(event.at - since, 0.0)
