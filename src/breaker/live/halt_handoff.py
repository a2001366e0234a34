"""The handoff that breaker writes itself when it halts a run, from what the journal knows."""

from __future__ import annotations

import os

from breaker.core.events import Finished
from breaker.core.lineage import HandoffSaved
from breaker.core.wording import count, cut
from breaker.live import anchor, restore
from breaker.store import handoffs, journal, logs

TYPE_CHECKING = False
if TYPE_CHECKING:
    from breaker.core.events import Trip
    from breaker.live.visit import Visit

_JOURNAL_BYTES = 1 << 21
_MAX_FILES = 30
_MAX_GOAL_CHARS = 4000
_RECENT_INCIDENTS = 50
_NEXT_STEPS = {
    "loop": "Find out why the calls under Gotchas bring nothing new, then take a different approach.",
    "turn": "Compare the files below with the goal, and do what is left.",
    "session": "Compare the files below with the goal, and do what is left.",
}


def attend(visit: Visit) -> None:
    halt = next(trip for trip in visit.verdict.trips if trip.action == "halt")
    goal = anchor.goal_of(visit)
    gotchas = _what_kept_failing(visit, halt)
    if earlier := restore.waiting_handoff(visit.project, visit.delivery.session, visit.session):
        gotchas.append(f"There is an earlier handoff: {earlier.relative_path}")
    sections: dict[str, str | list[str]] = {
        "Goal": cut(goal.text, _MAX_GOAL_CHARS) if goal else "Not recorded.",
        "Status": f"Unfinished after {count(visit.session.calls, 'call')}. {halt.reason}",
        "Next steps": _NEXT_STEPS[halt.scope],
        "Files": _files_touched(visit),
        "Gotchas": gotchas,
    }
    handoff = handoffs.save(visit.project, sections, visit.now)
    visit.record(HandoffSaved(name=handoff.name, halt_call=max(halt.call, 1)))
    visit.verdict.notices.append(f"breaker wrote a handoff: {handoff.relative_path}")


def _files_touched(visit: Visit) -> list[str]:
    path = journal.path_of(visit.project, visit.delivery.harness, visit.delivery.session)
    records = [*journal.read(path, max(os.path.getsize(path) - _JOURNAL_BYTES, 0)), *visit.records]
    edits = [r.call for r in records if isinstance(r, Finished) and r.call.change and r.result.status == "ok"]
    touched = dict.fromkeys(path for call in reversed(edits) for path in call.paths)
    return sorted(path.removeprefix(visit.project + os.sep) for path in list(touched)[:_MAX_FILES])


def _what_kept_failing(visit: Visit, halt: Trip) -> list[str]:
    """The latest evidence of each of this session's recent episodes."""
    evidence = {halt.episode: (halt.fact, halt.excerpt)}
    for _, incident in zip(range(_RECENT_INCIDENTS), logs.incidents(visit.project), strict=False):
        if incident.get("session") == visit.delivery.session and incident["detector"] < "D5":
            found = incident["evidence"]
            evidence.setdefault(incident["episode"], (found["fact"], found["excerpt"]))
    return [fact if excerpt in fact else f"{fact} ({excerpt})" for fact, excerpt in evidence.values()][:5]
