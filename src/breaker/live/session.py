"""Taking a delivery through the engine: lock, read, decide, append."""

from __future__ import annotations

import os

from breaker.core import engine
from breaker.core.events import Ended, Prompted, Reset, Started
from breaker.core.state import remember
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


def handle(project: str, delivery: Delivery, now: float) -> Visit | None:
    """None for a second copy of a delivery, and for the end of a session that never began."""
    if all(isinstance(event, Ended) for event in delivery.events) and not os.path.exists(
        journal.path_of(project, delivery.harness, delivery.session)
    ):
        return None
    config = config_store.load(project, paused=pause.covers(project, delivery.session, now))
    with journal.Journal(project, delivery.harness, delivery.session, config, now) as held:
        if delivery.id in held.checkpoint.delivered:
            return None
        if delivery.id:
            remember(held.checkpoint.delivered, delivery.id)
        session = held.checkpoint.session
        # Without the lock the state may be stale, so the events are only recorded.
        config.paused |= not held.locked
        spent = spending.read_new(delivery, session) if held.locked else []
        verdict, records = engine.fold(session, [*spent, *delivery.events], config)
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
        companions.attend(visit)
        _pass_on_context(delivery, verdict, held.checkpoint)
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


def _pass_on_context(delivery: Delivery, verdict: Verdict, checkpoint: journal.Checkpoint) -> None:
    """Give the main agent as much of the waiting context as this reply can carry."""
    if delivery.agent:
        return
    waiting = list(dict.fromkeys(checkpoint.unheard + verdict.context))
    verdict.context, room = [], delivery.context_bytes
    while delivery.model_hears and waiting:
        room -= len(waiting[0].encode(errors="replace")) + len("\n\n")
        if room < 0 and verdict.context:
            break
        verdict.context.append(waiting.pop(0))
    checkpoint.unheard = waiting[-_MAX_UNHEARD:]
