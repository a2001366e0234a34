"""How each event changes the state. Applying a journal's records in order rebuilds its session."""

from __future__ import annotations

from breaker.core import events
from breaker.core.state import MAX_AGENTS, MAX_REMEMBERED, Flight, remember

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable
    from typing import Any

    from breaker.core.config import Config
    from breaker.core.state import Agent, Session


def apply(session: Session, event: events.Event, config: Config) -> None:
    if transition := _TRANSITIONS.get(type(event)):
        transition(session, event, config)


def flight_of(agent: Agent, call: events.Call) -> Flight | None:
    """The attempt that a result belongs to: by id, or where calls have none, the latest equal one."""
    for flight in reversed(agent.in_flight):
        if flight.call.id == call.id and (call.id or (flight.call.key == call.key and not flight.denied)):
            return flight
    return None


def _started(session: Session, event: events.Started, config: Config) -> None:
    if event.source == "fork":
        session.forked_at = event.at


def _prompted(session: Session, event: events.Prompted, config: Config) -> None:
    if event.id:
        remember(session.settled, event.id)
    if event.human:
        session.turn += 1
        _clear_turn(session)


def _reset(session: Session, event: events.Reset, config: Config) -> None:
    session.ledger.forgive()
    session.warned = []
    _clear_turn(session)


def _clear_turn(session: Session) -> None:
    session.turn_calls = 0
    session.halt = session.subagent_halt = None
    session.ledger.start_turn()
    for agent in session.agents.values():
        agent.history.start_turn()
        agent.in_flight, agent.warned, agent.strikes, agent.halt = [], [], 0, None


def _attempted(session: Session, event: events.Attempted, config: Config) -> None:
    session.calls += 1
    session.turn_calls += 1
    in_flight = session.agent(event.agent).in_flight
    in_flight.append(Flight(call=event.call, at=event.at))
    del in_flight[:-MAX_REMEMBERED]


def _asked(session: Session, event: events.Asked, config: Config) -> None:
    for flight in session.agent(event.agent).in_flight:
        flight.asked = True


def _errored(session: Session, event: events.Errored, config: Config) -> None:
    for flight in session.agent(event.agent).in_flight:
        flight.errored |= flight.call.id == event.call_id


def _finished(session: Session, event: events.Finished, config: Config) -> None:
    agent = session.agent(event.agent)
    flight = flight_of(agent, event.call) or Flight(call=event.call, at=event.at)
    agent.in_flight = [other for other in agent.in_flight if other is not flight]
    if event.call.id:
        remember(session.settled, event.call.id)
    if event.result.status != "denied" and agent.history.record(event, flight, config):
        agent.strikes = 0


def _interrupted(session: Session, event: events.Interrupted, config: Config) -> None:
    session.agent(event.agent).in_flight = []


def _spent(session: Session, event: events.Spent, config: Config) -> None:
    session.ledger.add(event, config)
    outputs = session.ledger.turn_output
    if len(outputs) > MAX_AGENTS:
        del outputs[next(filter(None, outputs))]


def _model_seen(session: Session, event: events.ModelSeen, config: Config) -> None:
    session.model, session.window = event.model, event.window


def _compacted(session: Session, event: events.Compacted, config: Config) -> None:
    session.agent(event.agent).history.compacted()


def _stopped(session: Session, event: events.Stopped, config: Config) -> None:
    if event.agent and not session.agent(event.agent).halt:
        del session.agents[event.agent]


def _bookmark(session: Session, event: events.Bookmark, config: Config) -> None:
    session.bookmarks[event.agent] = event


def _tripped(session: Session, trip: events.Trip, config: Config) -> None:
    agent = session.agent(trip.agent)
    agent.strikes += trip.strike
    told = agent.warned if trip.scope == "loop" else session.warned
    if trip.episode not in told:
        remember(told, trip.episode)
    if trip.action != "warn" and agent.in_flight:
        agent.in_flight[-1].denied = True
    if trip.action == "halt" and trip.agent:
        agent.halt = session.subagent_halt = trip
    elif trip.action == "halt":
        session.halt = trip


_TRANSITIONS: dict[type[events.Event], Callable[[Session, Any, Config], None]] = {
    events.Started: _started,
    events.Prompted: _prompted,
    events.Reset: _reset,
    events.Attempted: _attempted,
    events.Asked: _asked,
    events.Errored: _errored,
    events.Finished: _finished,
    events.Interrupted: _interrupted,
    events.Spent: _spent,
    events.ModelSeen: _model_seen,
    events.Compacted: _compacted,
    events.Stopped: _stopped,
    events.Bookmark: _bookmark,
    events.Trip: _tripped,
}
