"""Did this call bring anything new? Each signal is one answer, from 0 to 1; `weights` says what it counts.

After a change here or in `describe`, fit the weights again: `python -m bench.fit CORPUS --write`.
"""

import math

from breaker.describe.sketches import likeness
from breaker.model.calls import Call, Kind, Outcome, Result, Signals
from breaker.state.files import Edit
from breaker.state.history import History
from breaker.state.steps import Step

_MANY_LINES = 20
_FEW_LINES = 5
_NEAR_CALLS = 10


def read(history: History, call: Call, result: Result, step: Step, outcome: Outcome) -> Signals:
    """Those that are left out are 0. It also takes in the result's lines, and marks a stale step."""
    new_lines = history.see_lines(result.lines)
    step.stale = outcome.wasted
    signals: Signals = {f"{step.edit}_edit": 1} if step.edit else {}
    if call.kind == Kind.EDIT and not step.failed:
        return signals | {"similar_edit": _likeness(history, step)}
    before = history.last(call)
    if not outcome.wasted and _says_nothing(history, call, step, before):
        return signals

    lines, old_lines = len(result.lines), len(result.lines) - new_lines
    same = [each for each in history.steps if each.digest == step.digest] if step.digest else []
    same_answer = bool(before and same and before.digest == step.digest)
    changed = bool(before and before.changes != step.changes)
    same_target = not before and any(each.target == step.target for each in history.steps)
    passes = not step.shows_failure and (call.check or result.confirms or result.timed)
    edits = [each.edit for each in history.since(same[-1])] if same and not (step.is_look or passes) else []

    if same:  # of another target, an equal answer is news
        is_old = bool(before) or (not result.terse and any(each.target == step.target for each in same))
    else:  # after a change, a small difference may be all that was wanted
        is_old = lines >= _FEW_LINES and old_lines >= new_lines and (step.is_look or not changed)
    # To check what has been changed is routine, until it has been checked.
    is_due = passes and any(each.edit for each in history.steps[-_NEAR_CALLS:])
    if not (step.routine or is_due):
        step.stale |= is_old or _fails_as_before(history, step, before)

    if call.kind == Kind.READ:
        last = next((each for each in reversed(history.steps) if each.file == step.file), None)
        signals["read"], signals["reread"] = 1, outcome.reread
        signals["read_back"] = bool(last and last.edit)
        signals["next_page"] = bool(last and not last.edit and new_lines > old_lines)
    return signals | {
        "search": call.kind == Kind.SEARCH,
        "known_words": _known_words(history, step),
        "similar_call": _likeness(history, step),
        "same_target": same_target,
        "old_lines": old_lines / max(lines, _MANY_LINES),
        "new_lines_read" if step.is_look else "new_lines_run": math.log1p(new_lines) / 4,
        "new_answer": bool(before) and not same_answer,
        "same_answer": same_answer,
        "same_answer_unchanged": same_answer and not changed,
        "outlasts_edit": any(edits),
        "outlasts_rewrite": Edit.REWRITE in edits,
        "wasted": outcome.wasted,
        "failed": step.shows_failure and bool(step.digest or step.symptom),
        "passed": call.check and not step.shows_failure,
        "cured": bool(before and before.shows_failure and not step.shows_failure),
    }


def _says_nothing(history: History, call: Call, step: Step, before: Step | None) -> bool:
    """Waits, notes, remarks, key presses, and fetching what a compaction dropped have rules of their own."""
    if step.waited or step.pending or call.stepwise or call.kind == Kind.NOTE:
        return True
    if not before:
        return call.idle and not step.digest
    is_poll = before.digest == step.digest and history.has_only_waited_since(before)
    return is_poll or before.number <= history.compacted_at


def _fails_as_before(history: History, step: Step, before: Step | None) -> bool:
    """From the same call, a failure with other numbers is news."""
    if not step.symptom:
        return False
    return bool(history.met(step.symptom)) if before else any(map(step.is_like, history.steps))


def _known_words(history: History, step: Step) -> float:
    known = 0
    for each in history.steps[-_NEAR_CALLS:]:
        known |= each.words
    return (step.words & known).bit_count() / (step.words.bit_count() or 1)


def _likeness(history: History, step: Step) -> float:
    return max([likeness(step.words, each.words) for each in history.steps[-2 * _NEAR_CALLS :]], default=0)
