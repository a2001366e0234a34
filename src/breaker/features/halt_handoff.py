"""The handoff that breaker writes itself when it halts a run, from what the journal knows."""

import os

from breaker.features import goal as anchor
from breaker.features import restore
from breaker.features.context import Context
from breaker.model.calls import Status
from breaker.model.events import Finished, HandoffSaved, Incident
from breaker.model.incidents import Action, Scope
from breaker.model.wording import count, cut
from breaker.store import handoffs, journal, logs

_JOURNAL_BYTES = 1 << 21
_MAX_FILES = 30
_MAX_GOAL_CHARS = 4000
_RECENT_INCIDENTS = 50
_AFTER_LOOP = "Find out why the calls under Gotchas bring nothing new, then take a different approach."
_AFTER_BUDGET = "Compare the files below with the goal, and do what is left."


def on_event(context: Context) -> None:
    halt = next((incident for incident in context.verdict.incidents if incident.action == Action.HALT), None)
    if not halt:
        return
    if halt.scope is not Scope.RUN and not context.session.calls + context.session.stops:
        return  # it was stopped at its first prompt
    saved = context.session.restart_state.handoff
    if halt.scope is Scope.PLAN and saved and not saved.halt_call:
        return  # the agent wrote its own, as it was asked to
    goal = anchor.goal_of(context)
    gotchas = _what_kept_failing(context, halt)
    if earlier := restore.waiting_handoff(context.project, context.request.session, context.session):
        gotchas.append(f"There is an earlier handoff: {earlier.relative_path}")
    sections: dict[str, str | list[str]] = {
        "Goal": cut(goal.text, _MAX_GOAL_CHARS) if goal else "Not recorded.",
        "Status": f"Unfinished after {count(context.session.calls, 'call')}. {halt.reason}",
        "Next steps": _AFTER_LOOP if halt.scope is Scope.LOOP else _AFTER_BUDGET,
        "Files": _files_touched(context),
        "Gotchas": gotchas,
    }
    handoff = handoffs.save(context.project, sections, context.now)
    context.record(HandoffSaved(name=handoff.name, halt_call=max(halt.call, 1)))
    context.verdict.notices.append(f"breaker wrote a handoff: {handoff.relative_path}")


def _files_touched(context: Context) -> list[str]:
    path = journal.path_of(context.project, context.request.harness, context.request.session)
    records = [*journal.read(path, max(path.stat().st_size - _JOURNAL_BYTES, 0)), *context.records]
    edits = [
        r.call for r in records if isinstance(r, Finished) and r.call.change and r.result.status == Status.OK
    ]
    touched = dict.fromkeys(path for call in reversed(edits) for path in call.paths)
    return sorted(path.removeprefix(f"{context.project}{os.sep}") for path in list(touched)[:_MAX_FILES])


def _what_kept_failing(context: Context, halt: Incident) -> list[str]:
    """The latest evidence of each of this session's recent episodes."""
    evidence = {logs.episode(halt): (halt.fact, halt.excerpt)}
    for _, incident in zip(range(_RECENT_INCIDENTS), logs.incidents(context.project), strict=False):
        if incident.get("session") == context.request.session and incident["detector"] < "D5":
            found = incident["evidence"]
            evidence.setdefault(incident["episode"], (found["fact"], found["excerpt"]))
    return [fact if excerpt in fact else f"{fact} ({excerpt})" for fact, excerpt in evidence.values()][:5]
