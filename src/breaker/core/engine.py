"""The fold that hooks, replay and Tracker share: an event is admitted, applied, then judged."""

from __future__ import annotations

from breaker.core import circuit
from breaker.core.events import Attempted, EditsFailed, Finished, Held, Lifted, ModelSeen, Prompted
from breaker.core.lineage import Restartable
from breaker.core.transitions import apply, flight_of
from breaker.core.verdict import Verdict
from breaker.lean.patterns import pattern

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterable

    from breaker.core.config import Config
    from breaker.core.events import Event, Trip
    from breaker.core.state import Flight, Session

_ODD_PATH = pattern(r"[=:@ ]|[A-Za-z0-9]{20}|[0-9][A-Za-z0-9]{7}|[A-Za-z]{8}[0-9]")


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
                for trip in circuit.judge(session, event, config):
                    trip.call = trip.call or session.calls
                    record(trip)
                    _announce(verdict, trip)
    return verdict, records


def _admit(session: Session, event: Event, config: Config) -> list[Event]:
    """Drop what is already known, number the calls, and give every result its attempt."""
    if isinstance(event, ModelSeen):
        is_news = event.model != session.model or event.window not in (0, session.window)
        return [event] if is_news and not event.agent else []
    if isinstance(event, Restartable):
        return [] if session.lineage.restartable else [event]
    if isinstance(event, EditsFailed):
        return [
            Finished(at=event.at, agent=event.agent, call=flight.call, result=event.result.but())
            for flight in _in_flight(session, event)
            if flight.call.kind == "edit" and flight.at <= event.at and not flight.denied
        ]
    if isinstance(event, Prompted):
        return [] if event.id in session.settled else [event]
    if not isinstance(event, Attempted | Finished):
        return [event]
    call = event.call
    if config.ignore:
        from breaker.core.ignore import is_ignored

        call.ignored = is_ignored(call, config.ignore)
    call.paths = [_without_secrets(path) for path in call.paths]
    flight = flight_of(_in_flight(session, event), call)
    if call.id in session.settled or (isinstance(event, Attempted) and call.id and flight):
        return []
    if isinstance(event, Finished) and flight:
        # A harness may normalise the input for one hook and not for the other.
        call.key, call.number = flight.call.key, flight.call.number
        event.began = flight.at
        if flight.errored and event.result.status == "ok":
            event.result.status = "failed"
        if flight.denied and event.result.status == "blocked":
            event.result.status = "denied"
        return [event]
    call.number = call.number or session.calls + 1
    if isinstance(event, Finished):
        inferred = Attempted(at=event.at, agent=event.agent, call=call, deniable=False)
        return [] if event.looked_up else [inferred, event]
    return [event]


def _in_flight(session: Session, event: Event) -> list[Flight]:
    """Only looking: an event that is dropped is not in the journal, so it must change nothing."""
    return session.agents[event.agent].in_flight if event.agent in session.agents else []


def _without_secrets(path: str) -> str:
    """Paths are stored, and what a command line seems to name as one can be any text."""
    if not _ODD_PATH.search(path):
        return path
    from breaker.core.secrets import scrub

    return scrub(path)


def _announce(verdict: Verdict, trip: Trip) -> None:
    from breaker.core.messages import for_person

    verdict.trips.append(trip)
    verdict.escalate(trip.action, trip.reason)
    verdict.notices.append(for_person(trip))
    if trip.action == "warn" and trip.detector != "D6":  # D6 comes when the model has stopped listening
        verdict.context.append(trip.reason)
    if trip.action == "halt":
        verdict.alert = "breaker halted the agent"


def _hold(verdict: Verdict, halt: Trip) -> None:
    from breaker.core.messages import still_halted

    if verdict.action != "halt":
        reason, notice = still_halted(halt)
        verdict.escalate("halt", reason)
        verdict.notices.append(notice)
