"""Auto mode: at the end of a turn in which the agent saved a handoff, go on in a fresh context."""

from __future__ import annotations

from breaker.core.events import Stopped
from breaker.core.lineage import Restarted, TurnOver
from breaker.core.prompts import OWN_PROMPT
from breaker.live import anchor, restore

TYPE_CHECKING = False
if TYPE_CHECKING:
    from breaker.live.visit import Visit

MAX_RESTARTS = 5
_PROMPT = f"{OWN_PROMPT} The context was cleared. Go on with the work from the handoff's next steps."


def attend(visit: Visit) -> None:
    session, lineage = visit.session, visit.session.lineage
    in_place = bool(lineage.restartable and lineage.restartable.in_place)
    if not visit.saw(Stopped if in_place else TurnOver):
        return
    halted = session.halt or session.subagent_halt or (lineage.handoff and lineage.handoff.halt_call)
    if visit.config.paused or visit.delivery.agent or halted or lineage.interrupted or lineage.restarting:
        return
    if not (handoff := restore.waiting_handoff(visit.project, visit.delivery.session, session)):
        return
    if missing := handoff.missing():
        _decline(visit, f"{handoff.relative_path} lacks {' and '.join(missing)}")
    elif lineage.restarts >= MAX_RESTARTS:
        _decline(visit, f"it has done so {MAX_RESTARTS} times since the last prompt")
    else:
        visit.record(Restarted(in_place=in_place))
        visit.verdict.restart = _PROMPT
        if in_place:  # no new session starts, so everything rides in the prompt
            notes = f"{restore.introduce(visit, handoff)}:\n\n{handoff.text}", anchor.reminder(visit)
            visit.verdict.restart = "\n\n".join(filter(None, (_PROMPT, *notes)))


def _decline(visit: Visit, why: str) -> None:
    visit.verdict.notices.append(f"breaker did not clear the context: {why}.")
