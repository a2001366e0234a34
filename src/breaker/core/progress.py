"""Judging a result against the agent's history: progress, waste or neither."""

from __future__ import annotations

from breaker.core.files import Files
from breaker.core.steps import Outcome, Step

TYPE_CHECKING = False
if TYPE_CHECKING:
    from breaker.core.events import Call, Result
    from breaker.core.history import History


def assess(history: History, call: Call, result: Result) -> tuple[Step, Outcome]:
    """Also takes the call's change and its result into the history's memory."""
    files = history.files = history.files or Files()
    before = history.last(call)
    step = Step(number=call.number, key=call.key, kind=call.kind, program=call.program, digest=result.digest)
    step.failed = result.status != "ok"
    step.waited = call.sleeps and not result.final
    step.pending, step.for_effect = result.pending, _is_run_for_effect(call, result)
    outcome = Outcome(
        failed=step.failed and (call.kind != "search" or bool(result.digest)),
        failed_check=call.check and (step.failed or bool(result.symptom)),
    )
    in_context, is_new = history.see(result.digest)

    if _lands(call, result):
        step.edit = files.place(call)
        outcome.edited, outcome.undid = call.kind == "edit" or bool(call.paths), files.goes_back(call)
        is_new_change = files.is_new(call)
        files.change(call)
    else:
        is_new_change = not (before or step.waited) and _may_have_changed_something(history, call, result)
    if is_new_change or outcome.undid or step.waited:
        history.begin_era(call, changed=is_new_change or outcome.undid)
    step.era, step.changes = history.era, history.changes

    if call.kind not in ("read", "search", "note"):
        files.paged = {}  # it may have written to any file
    elif call.lines and not step.failed:
        outcome.swept = files.page(call) and is_new and not before
    if call.kind == "read" and not step.failed:
        outcome.reread = outcome.swept or (bool(result.digest) and not is_new)

    if call.kind == "edit" and (is_new_change or is_new):
        outcome.progress = is_new_change or not (step.failed or outcome.undid)
    elif is_new and not outcome.swept:
        outcome.progress = call.kind != "note"
        step.moved = bool(before) and _looks_outside(files, call)
        step.learned = step.moved or (outcome.progress and not before)
    elif before and not step.waited:
        if history.still_stands(before):
            outcome.repeated = (before.digest, before.failed) == (step.digest, step.failed)
            outcome.wasted = in_context or not result.digest
    elif not (step.waited or is_new_change or outcome.edited or call.kind == "note"):
        step.first = in_context and not _is_routine(result)
        outcome.wasted = step.first or outcome.swept
    step.wasted = outcome.wasted
    return step, outcome


def _lands(call: Call, result: Result) -> bool:
    """A command can make its change and then fail."""
    return bool(call.change) and (result.status == "ok" or call.kind == "run")


def _is_run_for_effect(call: Call, result: Result) -> bool:
    """Such as a click or a cleanup, which other work may make necessary again. Not so an edit of a text."""
    if result.status != "ok" or result.symptom or call.check or (call.kind == "edit" and call.paths):
        return False
    return bool(call.change) or (call.kind in ("run", "other") and not result.digest)


def _may_have_changed_something(history: History, call: Call, result: Result) -> bool:
    """For a new command whose words do not tell. One that answers a denial may well be the remedy."""
    if call.kind != "run" or call.check or result.status != "ok" or result.symptom:
        return False
    return not result.digest or result.confirms or history.has_open_denial()


def _looks_outside(files: Files, call: Call) -> bool:
    """Whether a new result is more than the agent's own edit, seen again."""
    return call.kind in ("run", "other", "wait") or (call.kind == "read" and not files.has_changed(call))


def _is_routine(result: Result) -> bool:
    """A new call may well end as others did: in "ok", in "queued", or with an id of its own."""
    return result.confirms or result.pending or (result.noisy and not result.symptom)
