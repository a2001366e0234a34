"""Taking a delivery through the engine: lock, read, decide, append."""

import os
from pathlib import Path

from breaker.engine.fold import fold
from breaker.engine.messages import for_person
from breaker.features import every
from breaker.features.context import Context
from breaker.features.heartbeat import beat
from breaker.harnesses import spending
from breaker.model.config import Config
from breaker.model.events import Ended, Lifted, Prompted, Reset, Started
from breaker.model.incidents import Action, Scope
from breaker.model.request import Request
from breaker.model.verdict import Verdict
from breaker.store import config as config_store
from breaker.store import journal, pause
from breaker.store.logs import add_incidents

RUN_LOG = "BREAKER_RUN_LOG"
_MAX_UNHEARD = 12
_COPY_SECONDS = 10
"""An equal delivery after this long is a new event, such as the same words typed again."""
_MAX_DELIVERED = 32


def handle(project: Path, request: Request, now: float) -> Context | None:
    """None for a second copy of a delivery, and for the end of a session that never began."""
    if all(isinstance(event, Ended) for event in request.events) and not os.path.exists(
        journal.path_of(project, request.harness, request.session)
    ):
        return None
    try:
        config = config_store.load(project)
        config.paused = pause.covers(project, request.session, now)
    except config_store.ConfigError:
        _keep_prompts(project, request, now)
        raise
    with journal.Journal(project, request.harness, request.session, config, now) as held:
        if request.id and _is_copy(request.id, now, held.checkpoint):
            return None
        session = held.checkpoint.session
        # Without the lock the state may be stale, so the events are only recorded.
        config.paused |= not held.locked
        spent = spending.read_new(request, session) if held.locked else []
        verdict, records = fold(session, [*spent, *request.events], config)
        if not held.locked:
            records = [record for record in records if not isinstance(record, Lifted)]
        context = Context(
            project=project,
            config=config,
            request=request,
            now=now,
            session=session,
            records=records,
            verdict=verdict,
        )
        if request.tentative and not verdict.incidents:
            return context
        own_context = verdict.context[:]
        every.on_event(context)
        if request.agent:
            _keep_for_main_agent(verdict, own_context, held.checkpoint)
        else:
            _pass_on(request, verdict, held.checkpoint)
        if run_log := os.environ.get(RUN_LOG):
            session.run_settings = {"mode": config.mode, "session_usd": config.session_usd}
        elif context.saw(Started, Prompted):
            session.run_settings = {}
        held.commit(records)
        if verdict.incidents:
            add_incidents(project, request.harness, request.session, verdict.incidents)
        if run_log:
            beat(run_log, context)
    return context


def reset(project: Path, harness: str, session: str, now: float) -> None:
    """Clear a session's incidents and start its budgets again."""

    event = Reset(at=now)
    request = Request(
        harness=harness, session=session, folder=str(project), events=[event], model_hears=False
    )
    handle(project, request, now)


def _keep_prompts(project: Path, request: Request, now: float) -> None:
    """A prompt ends a halt, which must not come back once the config is mended."""
    if prompts := [event for event in request.events if isinstance(event, Prompted)]:
        config = Config(paused=True)
        with journal.Journal(project, request.harness, request.session, config, now) as held:
            held.commit(fold(held.checkpoint.session, prompts, config)[1])


def _is_copy(request_id: str, now: float, checkpoint: journal.Checkpoint) -> bool:
    latest = list(checkpoint.delivered.items())[-_MAX_DELIVERED:]
    recent = {id: at for id, at in latest if abs(now - at) < _COPY_SECONDS}
    checkpoint.delivered = recent | {request_id: now}
    return request_id in recent


def _keep_for_main_agent(verdict: Verdict, own_context: list[str], checkpoint: journal.Checkpoint) -> None:
    """Goals and handoffs are not a subagent's. A budget is everyone's, and its notices may go unseen."""
    waiting, verdict.context = verdict.context[len(own_context) :], own_context
    for incident in verdict.incidents:
        if incident.action == Action.WARN:
            waiting += [] if incident.scope == Scope.LOOP else [incident.reason]
            checkpoint.queued_for_user = [*checkpoint.queued_for_user, for_person(incident)][-_MAX_UNHEARD:]
    checkpoint.queued_for_model = (checkpoint.queued_for_model + waiting)[-_MAX_UNHEARD:]


def _pass_on(request: Request, verdict: Verdict, checkpoint: journal.Checkpoint) -> None:
    """Give the main agent as much of the waiting context as this reply can carry."""
    verdict.notices, checkpoint.queued_for_user = checkpoint.queued_for_user + verdict.notices, []
    waiting = list(dict.fromkeys(checkpoint.queued_for_model + verdict.context))
    verdict.context, room = [], request.context_bytes
    while request.model_hears and waiting:
        room -= len(waiting[0].encode(errors="replace")) + len("\n\n")
        if room < 0 and verdict.context:
            break
        verdict.context.append(waiting.pop(0))
    checkpoint.queued_for_model = waiting[-_MAX_UNHEARD:]
