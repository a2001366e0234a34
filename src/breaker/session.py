"""Taking a request through the engine: lock, read, decide, save."""

import os
from contextlib import suppress
from pathlib import Path

from breaker import system
from breaker.detect.calm import is_calm
from breaker.engine.fold import fold
from breaker.errors import BreakerError
from breaker.features import every, queue, shared
from breaker.features.context import Context
from breaker.features.heartbeat import beat
from breaker.harnesses import spending
from breaker.model.events import (
    Ended,
    Event,
    Lifted,
    Loosened,
    PlanUsed,
    Prompted,
    Reset,
    Started,
)
from breaker.model.incidents import Scope
from breaker.model.request import Request
from breaker.state.session import Session
from breaker.store import calm, checkpoints, journal, limits, logs, pause, user_store
from breaker.store.checkpoints import Checkpoint
from breaker.store.config import project_file
from breaker.store.held import HeldSession

RUN_LOG = "BREAKER_RUN_LOG"
_COPY_SECONDS = 10
"""An equal request after this long is a new event, such as the same words typed again."""
_REQUESTS_KEPT = 32


@user_store.kept_open()
def handle(project: Path, request: Request, now: float) -> Context | None:
    """None for the end of a session that never began."""
    only_ends = all(isinstance(event, Ended) for event in request.events)
    if only_ends and not journal.has_begun(project, request.harness, request.session):
        return None
    in_force, run = limits.load(project), os.environ.get(RUN_LOG, "")
    config = in_force.config
    with suppress(BreakerError, OSError):  # `in_force.notes` tell of a store that cannot be used
        config.paused = pause.covers(project, request.session, now)
    with HeldSession(project, request.harness, request.session, config, now) as held:
        context = Context(
            project=project, config=config, request=request, now=now, checkpoint=held.checkpoint
        )
        if _is_copy(request, now, held.checkpoint):
            return context
        session = context.session
        # Without the lock another hook may be reading the same lines.
        events = spending.read_new(request, session) if held.locked else []
        with context.reporting():
            totals = shared.exchange(context, events + request.events, run)
            events = [*(event for event in events if not isinstance(event, PlanUsed)), *totals]
        events += _loosenings(context, in_force)
        context.verdict, context.records = fold(session, events + request.events, config)
        if request.tentative and not context.verdict.incidents:
            return context
        own_context = context.verdict.context[:]
        for note in in_force.notes:
            context.tell_of_problem(f"breaker: {note}")
        every.on_event(context)
        if run:
            session.run_settings = {"mode": config.mode, "session_usd": config.session_usd}
        elif context.saw(Started, Prompted):
            session.run_settings = {}
        held.append(context.records)
        _publish(context, run)
        context.report(held.faults)
        queue.sort_out(context, own_context)
        held.save()
        context.report(held.faults)
        _mark(context, may_rest=held.locked and not (run or held.faults))
    return context


def reset(project: Path, harness: str, session: str, now: float) -> None:
    """Clear a session's incidents and start its budgets again."""
    _tell(project, harness, session, Reset(at=now))


def lift(project: Path, harness: str, session: str, now: float) -> bool:
    """Clear a session's denials and halts. Returns whether it was halted for a loop."""
    before = peek(project, harness, session)
    _tell(project, harness, session, Lifted(at=now))
    return any(halt and halt.scope is Scope.LOOP for halt in (before.halt, before.subagent_halt))


def peek(project: Path, harness: str, session: str) -> Session:
    """As of its last hook."""
    return checkpoints.peek(project, journal.name_of(harness, session)).session


def _tell(project: Path, harness: str, session: str, event: Event) -> None:
    request = Request(harness=harness, session=session, folder=str(project), events=[event], heard=False)
    handle(project, request, event.at)


def _is_copy(request: Request, now: float, checkpoint: Checkpoint) -> bool:
    if not request.id:
        return False
    latest = list(checkpoint.requests.items())[-_REQUESTS_KEPT:]
    recent = {id: at for id, at in latest if abs(now - at) < _COPY_SECONDS}
    checkpoint.requests = recent | {request.id: now}
    return request.id in recent


def _loosenings(context: Context, in_force: limits.Limits) -> list[Event]:
    """What is there when a person speaks may be that person's edit, or a clone's: it only gets the note."""
    speaks = any(isinstance(event, Started | Prompted) for event in context.request.events)
    if (
        not (in_force.waiting and context.is_news(repr(in_force.waiting)))
        or speaks
        or not context.session.calls
    ):
        return []
    keys = ", ".join(in_force.waiting)
    fact = f"The config was changed during the turn, to loosen {keys}. That is not in force."
    return [Loosened(at=context.now, fact=fact)]


def _publish(context: Context, run: str) -> None:
    """Tell the incident log, the user's other sessions and `breaker run`."""
    project, request = context.project, context.request
    if context.verdict.incidents:
        with context.reporting():
            logs.add_incidents(project, request.harness, request.session, context.verdict.incidents)
    with context.reporting():
        shared.list_session(context, run)
    if run:
        with context.reporting():
            beat(run, context)


def _mark(context: Context, *, may_rest: bool) -> None:
    """Say whether the next tool hooks can run in the background. What is queued needs one that is heard."""
    if not context.request.from_hook or system.WINDOWS:  # PowerShell has no dispatch.sh
        return
    checkpoint = context.checkpoint
    queued = checkpoint.queued_for_model or checkpoint.queued_for_subagents or checkpoint.queued_for_user
    if may_rest and not queued and not context.saw(Ended) and is_calm(context.session, context.config):
        calm.mark(context.request.session, project_file(context.project))
    else:
        calm.unmark(context.request.session)
