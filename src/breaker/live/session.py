"""Taking a delivery through the engine: lock, read, decide, append."""

from __future__ import annotations

import os

from breaker.core import engine
from breaker.core.config import Config
from breaker.core.events import Ended, Lifted, Prompted, Reset, Started
from breaker.live import companions, spending
from breaker.live.visit import Visit
from breaker.store import config as config_store
from breaker.store import journal, pause

TYPE_CHECKING = False
if TYPE_CHECKING:
    from breaker.core.delivery import Delivery
    from breaker.core.verdict import Verdict

RUN_LOG = "BREAKER_RUN_LOG"
_MAX_UNHEARD = 12
_COPY_SECONDS = 10
"""An equal delivery after this long is a new event, such as the same words typed again."""
_MAX_DELIVERED = 32


def handle(project: str, delivery: Delivery, now: float) -> Visit | None:
    """None for a second copy of a delivery, and for the end of a session that never began."""
    if all(isinstance(event, Ended) for event in delivery.events) and not os.path.exists(
        journal.path_of(project, delivery.harness, delivery.session)
    ):
        return None
    try:
        config = config_store.load(project, paused=pause.covers(project, delivery.session, now))
    except config_store.ConfigError:
        _keep_prompts(project, delivery, now)
        raise
    with journal.Journal(project, delivery.harness, delivery.session, config, now) as held:
        if delivery.id and _is_copy(delivery.id, now, held.checkpoint):
            return None
        session = held.checkpoint.session
        # Without the lock the state may be stale, so the events are only recorded.
        config.paused |= not held.locked
        spent = spending.read_new(delivery, session) if held.locked else []
        verdict, records = engine.fold(session, [*spent, *delivery.events], config)
        if not held.locked:
            records = [record for record in records if not isinstance(record, Lifted)]
        visit = Visit(
            project=project,
            config=config,
            delivery=delivery,
            now=now,
            session=session,
            records=records,
            verdict=verdict,
        )
        if delivery.tentative and not verdict.trips:
            return visit
        own_context = verdict.context[:]
        companions.attend(visit)
        if delivery.agent:
            _keep_for_main_agent(verdict, own_context, held.checkpoint)
        else:
            _pass_on(delivery, verdict, held.checkpoint)
        if run_log := os.environ.get(RUN_LOG):
            session.run_settings = {"mode": config.mode, "session_usd": config.session_usd}
        elif visit.saw(Started, Prompted):
            session.run_settings = {}
        held.commit(records)
        if verdict.trips:
            from breaker.store.logs import add_incidents

            add_incidents(project, delivery.harness, delivery.session, verdict.trips)
        if run_log:
            from breaker.live.heartbeat import beat

            beat(run_log, visit)
    return visit


def reset(project: str, harness: str, session: str, now: float) -> None:
    """Clear a session's trips and start its budgets again."""
    from breaker.core.delivery import Delivery

    event = Reset(at=now)
    delivery = Delivery(harness=harness, session=session, folder=project, events=[event], model_hears=False)
    handle(project, delivery, now)


def _keep_prompts(project: str, delivery: Delivery, now: float) -> None:
    """A prompt ends a halt, which must not come back once the config is mended."""
    if prompts := [event for event in delivery.events if isinstance(event, Prompted)]:
        config = Config(paused=True)
        with journal.Journal(project, delivery.harness, delivery.session, config, now) as held:
            held.commit(engine.fold(held.checkpoint.session, prompts, config)[1])


def _is_copy(delivery_id: str, now: float, checkpoint: journal.Checkpoint) -> bool:
    latest = list(checkpoint.delivered.items())[-_MAX_DELIVERED:]
    recent = {id: at for id, at in latest if abs(now - at) < _COPY_SECONDS}
    checkpoint.delivered = recent | {delivery_id: now}
    return delivery_id in recent


def _keep_for_main_agent(verdict: Verdict, own_context: list[str], checkpoint: journal.Checkpoint) -> None:
    """Goals and handoffs are not a subagent's. A budget is everyone's, and its notices may go unseen."""
    waiting, verdict.context = verdict.context[len(own_context) :], own_context
    for trip in verdict.trips:
        if trip.action == "warn":
            from breaker.core.messages import for_person

            waiting += [] if trip.scope == "loop" else [trip.reason]
            checkpoint.unseen = [*checkpoint.unseen, for_person(trip)][-_MAX_UNHEARD:]
    checkpoint.unheard = (checkpoint.unheard + waiting)[-_MAX_UNHEARD:]


def _pass_on(delivery: Delivery, verdict: Verdict, checkpoint: journal.Checkpoint) -> None:
    """Give the main agent as much of the waiting context as this reply can carry."""
    verdict.notices, checkpoint.unseen = checkpoint.unseen + verdict.notices, []
    waiting = list(dict.fromkeys(checkpoint.unheard + verdict.context))
    verdict.context, room = [], delivery.context_bytes
    while delivery.model_hears and waiting:
        room -= len(waiting[0].encode(errors="replace")) + len("\n\n")
        if room < 0 and verdict.context:
            break
        verdict.context.append(waiting.pop(0))
    checkpoint.unheard = waiting[-_MAX_UNHEARD:]
