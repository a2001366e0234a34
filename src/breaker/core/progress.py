"""Judging a result against the agent's history: progress, waste or neither."""

from __future__ import annotations

from breaker.core.files import Files, file_of
from breaker.core.steps import Outcome, Step

TYPE_CHECKING = False
if TYPE_CHECKING:
    from breaker.core.events import Call, Result
    from breaker.core.history import History


def assess(history: History, call: Call, result: Result) -> tuple[Step, Outcome]:
    """Also takes the call's change and its result into the history's memory."""
    if result.status == "failed" and not result.symptom:  # flagged only after its text was summarised
        result.symptom, result.confirms = result.digest, False
    files = history.files = history.files or Files()
    failed, before = result.status != "ok", history.last(call)
    step = Step(number=call.number, key=call.key, kind=call.kind, digest=result.digest, failed=failed)
    step.waited = call.sleeps and not result.final
    outcome = Outcome(
        failed=failed and (call.kind != "search" or bool(result.digest)),
        failed_check=call.check and (failed or bool(result.symptom)),
    )

    is_new_change = False
    if call.change and not (failed and call.kind == "edit"):
        is_new_change, outcome.undid = files.is_new(call), files.goes_back(call)
        outcome.edited = call.kind == "edit" or bool(call.paths)
        files.change(call)
    elif call.kind == "run" and not (before or failed or result.digest or call.check or step.waited):
        is_new_change = True  # a command that succeeds in silence was run for its effect
    if is_new_change or outcome.undid or step.waited:
        history.begin_era(call, changed=is_new_change or outcome.undid)
    step.era, step.changes = history.era, history.changes

    in_context = bool(result.digest) and result.digest in history.seen
    is_new = bool(result.digest) and not in_context and result.digest not in history.forgotten
    if result.digest:
        history.see(result.digest)
    if call.kind not in ("read", "search", "note"):
        files.paged = {}  # it may have written to any file
    elif call.lines and not failed:
        outcome.swept = files.page(call) and is_new and not before
    outcome.reread = call.kind == "read" and not failed and (outcome.swept or bool(result.digest) > is_new)

    if is_new_change and call.kind == "edit":
        outcome.progress = True
    elif is_new and not outcome.swept:
        outcome.progress = not (call.kind == "note" or outcome.undid or (failed and call.kind == "edit"))
    elif before and not step.waited:
        unchanged = before.era == step.era
        outcome.repeated = unchanged and (before.digest, before.failed) == (step.digest, failed)
        outcome.wasted = unchanged and (in_context or not result.digest)
    elif not (step.waited or is_new_change or outcome.edited or call.kind == "note"):
        # A new call may well end as others did: in silence, in "ok", or with an id of its own.
        harmless = result.confirms or (result.noisy and not result.symptom)
        step.first = in_context and not harmless
        outcome.wasted = step.first or outcome.swept
    step.wasted = outcome.wasted

    if call.kind == "edit":
        step.symptom, step.target = result.symptom, file_of(call) if failed and call.paths else ""
    elif not step.waited:
        _track_symptom(history, files, call, result, step)
    return step, outcome


def _track_symptom(history: History, files: Files, call: Call, result: Result, step: Step) -> None:
    # A script that shows a bug often prints no verdict. Its output counts while one file is worked on.
    has_verdict = result.symptom or result.confirms or step.failed or call.check
    vague = call.kind == "run" and not (has_verdict or result.timed)
    step.symptom = result.digest if vague else result.symptom
    if not step.symptom:
        _cure(history, call)
        return
    step.doubtful, step.rewrites = vague or result.doubtful, files.rewrites
    earlier = [each for each in history.steps if each.symptom == step.symptom]
    own = [each for each in earlier if each.key == call.key]
    if not earlier or (own and own[-1].changes == step.changes):
        return
    last = earlier[-1]
    if vague:
        step.futile = bool(own) and files.revisiting
    else:
        step.futile = last.changes != step.changes or last.era == step.era
    edited_afresh = last.changes != step.changes and last.rewrites == step.rewrites
    step.informed = step.futile and edited_afresh and history.learned_at > last.number


def _cure(history: History, call: Call) -> None:
    """Once a call comes out well, what it showed before no longer counts."""
    cured = {step.symptom for step in history.steps if step.symptom and step.key == call.key}
    for step in history.steps if cured else ():
        if step.symptom in cured:
            step.symptom, step.futile = "", False
