"""Points for a symptom that comes back: how strongly it says that the attempts at it have no effect."""

from breaker.model.calls import Call, Kind, Result, Status
from breaker.state.files import Edit, file_of
from breaker.state.history import History
from breaker.state.steps import ATTEMPT_POINTS, Step

_IN_DOUBT_POINTS = 3
_INFORMED_POINTS = 1
_HASTE_POINTS = 2
_MAX_REWRITES = 2


def track(history: History, call: Call, result: Result, step: Step) -> None:
    """Give the step its symptom and its points."""
    if call.kind == Kind.EDIT:
        step.symptom, step.target = result.symptom, file_of(call) if step.failed and call.paths else ""
        return
    if step.waited or result.pending:
        return
    if result.symptom:
        step.symptom, step.doubt = result.symptom, "words" if result.doubtful else ""
    elif _gives_no_verdict(call, result):
        step.symptom, step.doubt = result.digest, "output"
    else:
        step.cured = _cure(history, call) or (call.check and step.learned and not step.failed)
        return
    met = history.met(step.symptom)
    if not met or met[-1].number >= history.reply_at:
        return  # the model had not seen this symptom yet
    is_plain_repeat = any(each.key == call.key and each.changes == step.changes for each in met)
    if not is_plain_repeat:  # `loops` counts those
        step.points = points(history, call, met)


def points(history: History, call: Call, met: list[Step]) -> int:
    """What it adds to the evidence if this call, coming next, ends as the steps in `met` did."""
    last = met[-1]
    between = history.since(last)
    if any(step.cured for step in between):
        return 0  # the work is getting somewhere, and this failure is not its subject
    if last.doubt == "output":
        is_rerun = any(step.key == call.key for step in met)
        if not (is_rerun and any(step.edit for step in between)):
            return 0
        if any(step.moved for step in between):
            return 0  # such as a generator's one line, while what it generates changes
    if last.changes != history.changes:
        return _after_changes(last, between)
    return _by_another_call(call, last, between) if last.changes_and_waits == history.changes_and_waits else 0


def _after_changes(last: Step, between: list[Step]) -> int:
    edits = [step.edit for step in between if step.edit]
    informed = any(step.learned for step in between)
    if set(edits) == {Edit.FIRST} and (informed or last.doubt):
        return 0  # a change that is spreading through the project
    if Edit.REWRITE not in edits:
        return _INFORMED_POINTS if informed else _plain(last)
    if last.doubt == "words":
        return _plain(last)  # a script that catches its errors may be printing the expected one
    return _plain(last) + _HASTE_POINTS * min(edits.count(Edit.REWRITE), _MAX_REWRITES)


def _by_another_call(call: Call, last: Step, between: list[Step]) -> int:
    succeeded = [step for step in between if not step.shows_failure]
    if any(step.program == call.program for step in succeeded):
        return 0  # the tool works, and some of its targets do not
    hasty = last.failed and not any(step.learned for step in succeeded)
    return _plain(last) + _HASTE_POINTS * hasty


def _plain(last: Step) -> int:
    return _IN_DOUBT_POINTS if last.doubt else ATTEMPT_POINTS


def _gives_no_verdict(call: Call, result: Result) -> bool:
    """A script that shows a bug often just prints the wrong value."""
    is_script = call.kind == Kind.RUN and not call.check
    return (
        is_script
        and result.status == Status.OK
        and bool(result.digest)
        and not (result.confirms or result.timed)
    )


def _cure(history: History, call: Call) -> bool:
    """Once a call comes out well, what it showed no longer counts. Says whether that was a failure."""
    shown = {step.symptom for step in history.steps if step.symptom and step.key == call.key}
    cured = [step for step in history.steps if step.symptom in shown]
    was_failing = any(step.shows_failure for step in cured)
    for step in cured:
        step.symptom, step.points = "", 0
    return was_failing
