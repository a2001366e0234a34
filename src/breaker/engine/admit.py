"""Making what a harness reports fit for the journal."""

from dataclasses import replace
from functools import lru_cache

from breaker.describe.ignore import is_ignored
from breaker.model.calls import Kind, Status
from breaker.model.config import Config
from breaker.model.events import (
    Attempted,
    EditsFailed,
    Event,
    Finished,
    ModelSeen,
    Prompted,
    Restartable,
    Scheduled,
)
from breaker.model.prompts import fingerprint
from breaker.model.secrets import scrub
from breaker.state.history import PendingCall
from breaker.state.session import Session
from breaker.state.transitions import attempt_of

# What a command seems to name as a path can be any text. The same few paths come again and again.
_scrub_path = lru_cache(maxsize=512)(scrub)


def admit(session: Session, event: Event, config: Config) -> list[Event]:
    """Drop what is already known, number the calls, and give every result its attempt."""
    if isinstance(event, ModelSeen):
        is_news = event.model != session.model or event.window not in (0, session.window)
        return [event] if is_news and not event.agent else []
    if isinstance(event, Restartable):
        return [] if session.restart_state.restartable else [event]
    if isinstance(event, EditsFailed):
        return [
            Finished(at=event.at, agent=event.agent, call=attempt.call, result=replace(event.result))
            for attempt in _pending(session, event)
            if attempt.call.kind == Kind.EDIT and attempt.at <= event.at and not attempt.denied
        ]
    if isinstance(event, Prompted):
        event.human = event.human and fingerprint(event.text) not in session.scheduled
        return [] if event.id in session.seen_ids else [event]
    if isinstance(event, Scheduled):
        return [] if event.prompt in session.scheduled else [event]
    if not isinstance(event, Attempted | Finished):
        return [event]
    call = event.call
    call.ignored = call.key in config.allowed or is_ignored(call, config.ignore + config.allowed)
    call.paths = list(map(_scrub_path, call.paths))
    attempt = attempt_of(_pending(session, event), call)
    if call.id in session.seen_ids or (isinstance(event, Attempted) and call.id and attempt):
        return []
    if isinstance(event, Finished) and attempt:
        # A harness may normalise the input for one hook and not for the other.
        call.key, call.number = attempt.call.key, attempt.call.number
        event.began = attempt.at
        if attempt.errored and event.result.status == Status.OK:
            event.result.status = Status.FAILED
        if attempt.denied and event.result.status == Status.BLOCKED:
            event.result.status = Status.DENIED
        return [event]
    call.number = call.number or session.calls + 1
    if isinstance(event, Finished):
        inferred = Attempted(at=event.at, agent=event.agent, call=call, deniable=False)
        return [] if event.looked_up else [inferred, event]
    return [event]


def _pending(session: Session, event: Event) -> list[PendingCall]:
    """Only looking: an event that is dropped is not in the journal, so it must change nothing."""
    return session.agents[event.agent].pending if event.agent in session.agents else []
