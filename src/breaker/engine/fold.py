"""The fold that hooks, replay and Tracker share: an event is admitted, applied, then judged."""

import re
from collections.abc import Iterable
from dataclasses import replace

from breaker.describe.ignore import is_ignored
from breaker.engine import circuit
from breaker.engine.messages import for_person, still_halted
from breaker.model.calls import Kind, Status
from breaker.model.config import Config
from breaker.model.events import (
    Attempted,
    EditsFailed,
    Event,
    Finished,
    Held,
    Incident,
    Lifted,
    ModelSeen,
    Prompted,
    Restartable,
)
from breaker.model.incidents import Action, Detector
from breaker.model.secrets import scrub
from breaker.model.verdict import Verdict
from breaker.state.history import PendingCall
from breaker.state.session import Session
from breaker.state.transitions import apply, attempt_of

_ODD_PATH = re.compile(r"[=:@ ]|[A-Za-z0-9]{20}|[0-9][A-Za-z0-9]{7}|[A-Za-z]{8}[0-9]")


def fold(session: Session, events: Iterable[Event], config: Config) -> tuple[Verdict, list[Event]]:
    """Move the session on. Returns the verdict, and the records from which `apply` rebuilds the state."""
    verdict = Verdict()
    records: list[Event] = []

    def record(event: Event) -> None:
        apply(session, event, config)
        records.append(event)

    for delivered in events:
        for event in _admit(session, delivered, config):
            record(event)
            if circuit.halt_is_over(session, event, config):
                record(Lifted(at=event.at))
            if halt := circuit.holding_halt(session, event, config):
                _hold(verdict, halt)
                if isinstance(event, Attempted) and event.deniable:
                    record(Held(at=event.at, agent=event.agent))
            elif not config.paused:
                for incident in circuit.judge(session, event, config):
                    incident.call = incident.call or session.calls
                    record(incident)
                    _announce(verdict, incident)
    return verdict, records


def _admit(session: Session, event: Event, config: Config) -> list[Event]:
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
        return [] if event.id in session.seen_ids else [event]
    if not isinstance(event, Attempted | Finished):
        return [event]
    call = event.call
    if config.ignore:
        call.ignored = is_ignored(call, config.ignore)
    call.paths = [_without_secrets(path) for path in call.paths]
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


def _without_secrets(path: str) -> str:
    """Paths are stored, and what a command line seems to name as one can be any text."""
    if not _ODD_PATH.search(path):
        return path

    return scrub(path)


def _announce(verdict: Verdict, incident: Incident) -> None:

    verdict.incidents.append(incident)
    verdict.escalate(incident.action, incident.reason)
    verdict.notices.append(for_person(incident))
    if (
        incident.action == Action.WARN and incident.detector != Detector.THINKING
    ):  # D6 comes when the model has stopped listening
        verdict.context.append(incident.reason)
    if incident.action == Action.HALT:
        verdict.halt, verdict.alert = incident, "breaker halted the agent"


def _hold(verdict: Verdict, halt: Incident) -> None:

    if verdict.action != Action.HALT:
        reason, notice = still_halted(halt)
        verdict.escalate(Action.HALT, reason)
        verdict.halt = halt
        verdict.notices.append(notice)
