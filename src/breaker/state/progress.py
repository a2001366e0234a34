"""Judging a result against the agent's history: progress, waste or neither."""

from itertools import groupby

from breaker.describe.sketches import likeness
from breaker.model.calls import Call, Kind, Outcome, Result, Signals, Status
from breaker.model.config import Config
from breaker.model.events import Finished
from breaker.model.wording import quote
from breaker.state import signals, weights
from breaker.state.files import Files, file_of
from breaker.state.history import History, PendingCall
from breaker.state.steps import Step

_MAX_STEPS = 40
_MAX_THINKING_SECONDS = 300
_ALIKE = 0.2
_RETURNS = 3
_REMARKS = 12
"""An agent may say so many different things through `echo` before they count as waste."""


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
    step = _step(history, call, result)
    step.rejected = step.failed and not attempt.deniable
    outcome = result.outcome = _assess(history, call, result, step, config)
    step.progress, step.wasted = outcome.progress, outcome.wasted
    _meet_failure(history, call, result, step)
    outcome.signals = signals.read(history, call, result, step, outcome)
    history.steps.append(step)
    del history.steps[: -max(_MAX_STEPS, config.repeat_window, config.repeat_count, 3 * config.fail_count)]
    if not config.strict:
        _weigh(history, outcome.signals, call.number, config)
    _count(history, step, outcome, seconds)
    _count_dead_waits(history, step)
    _count_waste(history, outcome, seconds, config)
    # While a failure outlasts the edits, one more edit is only another attempt.
    return outcome.progress and not (call.kind == Kind.EDIT and history.most_retries() >= config.fail_count)


def _weigh(history: History, found: Signals, number: int, config: Config) -> None:
    for evidence, scale, is_case in (
        (history.circling, weights.CIRCLING, history.is_circling_case(config)),
        (history.retrying, weights.RETRYING, history.is_retrying_case(config)),
    ):
        evidence.add(scale, found, number, history.reply_at, is_case=is_case)


def _meet_failure(history: History, call: Call, result: Result, step: Step) -> None:
    if not step.symptom or not any(map(step.is_like, history.steps)):
        return
    met = history.met(step.symptom)
    step.line = (met[-1].line if met else "") or quote(result.excerpt)
    # Calls of one reply are one attempt.
    if met and met[-1].number < history.reply_at and not result.doubtful:
        step.retried = history.is_retry(call, step.symptom)


def _step(history: History, call: Call, result: Result) -> Step:
    step = Step(number=call.number, key=call.key, kind=call.kind, target=call.target, words=call.words)
    step.program, step.file = call.program, file_of(call) if call.paths else ""
    step.digest, step.shape, step.symptom = result.digest, result.shape, result.symptom
    step.failed, step.pending = result.status != Status.OK, result.pending
    is_token = (call.brief or call.check) and _retries_after_sleep(history, step)
    step.waited = call.sleeps and not result.final and not is_token
    return step


def _retries_after_sleep(history: History, step: Step) -> bool:
    """A moment's sleep does not make a retry a wait. Sleeps that grow do."""
    if step.kind != Kind.WAIT:
        return step.shows_failure and not step.pending
    is_after_failure = any(each.shows_failure and not each.pending for each in history.steps[-1:])
    return is_after_failure and any(each.key == step.key for each in history.steps)


def _assess(history: History, call: Call, result: Result, step: Step, config: Config) -> Outcome:
    """Also takes the call's change and its result into the history's memory."""
    files = history.files = history.files or Files()
    before = history.last(call)
    outcome = Outcome(
        failed=step.failed and (call.kind != Kind.SEARCH or bool(result.digest)),
        failed_check=call.check and step.shows_failure,
    )
    in_context, is_new = history.see(result.digest)
    is_reworded = not (before or is_new) and _is_reworded(history, call, result)

    if _lands(call, result):
        step.edit = files.place(call)
        outcome.edited, outcome.undid = call.kind == Kind.EDIT or bool(call.paths), files.goes_back(call)
        is_new_change = files.is_new(call) and not is_reworded
        files.change(call)
    else:
        is_new_change = not (before or step.waited or call.idle) and _may_have_changed(history, call, result)
    if is_new_change or outcome.undid or step.waited:
        history.count_change_or_wait(call.number, changed=is_new_change or outcome.undid)
    step.changes_and_waits, step.changes = history.changes_and_waits, history.changes

    if call.kind not in (Kind.READ, Kind.SEARCH, Kind.NOTE):
        files.paged = {}  # it may have written to any file
    elif call.lines and not step.failed:
        outcome.paged_again = files.page(call) and is_new and not before
    if call.kind == Kind.READ and not step.failed:
        outcome.reread = outcome.paged_again or (bool(result.digest) and not is_new)

    step.routine = bool(before and not step.waited and history.is_routine(step, before))
    is_no_op = call.idle and not result.digest
    if is_no_op and not before and _remarks(history, step) < _REMARKS:
        return outcome
    if call.kind == Kind.EDIT and (is_new_change or is_new):
        outcome.progress = is_new_change or not (step.failed or outcome.undid)
    elif is_reworded or is_no_op or outcome.paged_again or _drifts(history, step):
        outcome.wasted = not step.waited
        outcome.repeated = bool(outcome.wasted and before and before.digest == step.digest)
    elif is_new and call.kind != Kind.NOTE:
        outcome.progress = not (before and _is_refetch(history, step, before))
        step.moved = bool(outcome.progress and before and _has_moved(files, call, step, before))
    elif before and (in_context or not result.digest or call.kind == Kind.NOTE):
        _assess_repeat(history, call, step, before, outcome, config)
    step.moved |= bool(call.check and before and before.shows_failure and not step.shows_failure)
    return outcome


def _remarks(history: History, step: Step) -> int:
    return sum(each.target == step.target for each in history.steps if each.number > history.progress_at)


def _assess_repeat(
    history: History, call: Call, step: Step, before: Step, outcome: Outcome, config: Config
) -> None:
    if step.waited or before.changes_and_waits != step.changes_and_waits:
        return
    if call.stepwise and not step.shows_failure and history.repeats(call) < config.no_progress:
        return
    stands = history.still_stands(before)
    if stands or step.is_look:
        outcome.repeated = (before.digest, before.failed) == (step.digest, step.failed)
        outcome.wasted = stands or not (step.routine or step.pending)


def _is_refetch(history: History, step: Step, before: Step) -> bool:
    """What a compaction dropped is no news when it is fetched again, even if some of its bytes are."""
    return before.number <= history.compacted_at and before.changes == step.changes and not step.waited


def _has_moved(files: Files, call: Call, step: Step, before: Step) -> bool:
    if step.shows_failure:
        return step.shape == before.shape and step.symptom != before.symptom
    return step.is_check or (call.kind == Kind.READ and not files.has_changed(call))


def _is_reworded(history: History, call: Call, result: Result) -> bool:
    """Whether the same thing was asked in other words, with this answer. Of another target, it is news."""
    if call.kind in (Kind.EDIT, Kind.NOTE) or result.confirms or result.pending:
        return False
    if not result.digest and (call.change or call.kind == Kind.RUN):
        return False
    for step in reversed(history.steps):
        if step.digest == result.digest and step.target == call.target and history.still_stands(step):
            # Many questions have a short answer, such as "[]". One word for another is a new question.
            is_telling = bool(result.symptom) or (bool(result.digest) and not result.terse)
            is_swap = 0 < (step.words ^ call.words).bit_count() <= 2
            is_alike = step.words == call.words or likeness(step.words, call.words) >= _ALIKE
            return is_telling or (is_alike and not is_swap)
    return False


def _drifts(history: History, step: Step) -> bool:
    """Whether only numbers differ, and those keep coming back to earlier values. They do not advance."""
    if not step.shape or step.waited:
        return False
    values = [
        each.digest
        for each in history.steps
        if each.shape == step.shape and each.target == step.target and each.changes == step.changes
    ]
    return len(values) > _RETURNS and len(list(groupby(values))) - len(set(values)) >= _RETURNS


def _lands(call: Call, result: Result) -> bool:
    """A command can make its change and then fail."""
    return bool(call.change) and (result.status == Status.OK or call.kind == Kind.RUN)


def _may_have_changed(history: History, call: Call, result: Result) -> bool:
    """For a new command whose words do not tell. One that answers a denial may well be the remedy."""
    if call.kind != Kind.RUN or call.check or result.status != Status.OK or result.symptom:
        return False
    return not result.digest or result.confirms or history.has_open_denial()


def _count(history: History, step: Step, outcome: Outcome, seconds: float) -> None:
    if outcome.progress:
        history.progress_at, history.sweep, history.compactions = step.number, 0, 0
        history.waits, history.wait_seconds = 0, 0.0
    else:
        history.waits += step.waited
        history.wait_seconds += seconds
        history.sweep += outcome.paged_again
    if outcome.edited:
        history.compactions_since_edit = 0


def _count_dead_waits(history: History, step: Step) -> None:
    """Poking at something that hangs brings news too, so other progress only takes one off."""
    if step.pending or step.moved or step.edit or (step.progress and step.waited):
        history.dead_waits = 0
    elif step.progress:
        history.dead_waits = max(history.dead_waits - 1, 0)
    elif step.waited and any(each.target == step.target for each in history.steps[:-1]):
        history.dead_waits += 1


def _count_waste(history: History, outcome: Outcome, seconds: float, config: Config) -> None:
    if outcome.wasted or config.strict:
        history.streak = 0 if config.strict and outcome.edited else history.streak + 1
        history.waste += 1
        history.waste_seconds += seconds
    elif outcome.repeated:
        history.streak += 1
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
