"""Auto mode: at the end of a turn in which the agent saved a handoff, go on in a fresh context."""

from breaker.features import goal as anchor
from breaker.features import restore
from breaker.features.context import Context
from breaker.model.config import FatigueMode
from breaker.model.events import Restarted, Stopped, TurnOver
from breaker.model.prompts import OWN_PROMPT

MAX_RESTARTS = 5
_PROMPT = f"{OWN_PROMPT} The context was cleared. Go on with the work from the handoff's next steps."


def on_event(context: Context) -> None:
    session, lineage = context.session, context.session.restart_state
    in_place = bool(lineage.restartable and lineage.restartable.in_place)
    if context.config.fatigue_mode != FatigueMode.AUTO or not context.saw(Stopped if in_place else TurnOver):
        return
    halted = session.halt or session.subagent_halt or (lineage.handoff and lineage.handoff.halt_call)
    if context.config.paused or context.request.agent or halted or lineage.interrupted or lineage.restarting:
        return
    if not (handoff := restore.waiting_handoff(context.project, context.request.session, session)):
        return
    if missing := handoff.missing():
        _decline(context, f"{handoff.relative_path} lacks {' and '.join(missing)}")
    elif lineage.restarts >= MAX_RESTARTS:
        _decline(context, f"it has done so {MAX_RESTARTS} times since the last prompt")
    else:
        context.record(Restarted(in_place=in_place))
        context.verdict.restart = _PROMPT
        if in_place:  # no new session starts, so everything rides in the prompt
            notes = f"{restore.introduce(context, handoff)}:\n\n{handoff.text}", anchor.reminder(context)
            context.verdict.restart = "\n\n".join(filter(None, (_PROMPT, *notes)))


def _decline(context: Context, why: str) -> None:
    context.verdict.notices.append(f"breaker did not clear the context: {why}.")
