"""How each event changes the state. Applying a journal's records in order rebuilds its session."""

from __future__ import annotations

from breaker.core import events, fatigue, lineage
from breaker.core.state import MAX_AGENTS, MAX_BOOKMARKS, MAX_REMEMBERED, Flight, remember

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable
    from typing import Any

    from breaker.core.config import Config
    from breaker.core.state import Session


def apply(session: Session, event: events.Event, config: Config) -> None:
    if transition := _TRANSITIONS.get(type(event)):
        transition(session, event, config)


def flight_of(in_flight: list[Flight], call: events.Call) -> Flight | None:
    """The attempt that a result belongs to: by id, or where calls have none, the latest equal one."""
    for flight in reversed(in_flight):
        if flight.call.id == call.id and (call.id or (flight.call.key == call.key and not flight.denied)):
            return flight
    return None


def _started(session: Session, event: events.Started, config: Config) -> None:
    if event.source == "fork":
        session.forked_at = event.at
    session.lineage.started_at = event.at
    session.lineage.process, session.lineage.ended = event.process, ""


def _ended(session: Session, event: events.Ended, config: Config) -> None:
    session.lineage.ended = event.reason or "other"
    session.lineage.process = event.process or session.lineage.process


def _prompted(session: Session, event: events.Prompted, config: Config) -> None:
    if event.id:
        remember(session.settled, event.id)
    if event.human:
        session.turn += 1
        session.lineage.restarts = 0
        session.lineage.interrupted = session.lineage.restarting = False
        _clear_turn(session, event.at)


def _reset(session: Session, event: events.Reset, config: Config) -> None:
    session.ledger.forgive()
    session.warned = []
    _clear_turn(session, event.at)


def _clear_turn(session: Session, at: float) -> None:
    session.agent("")  # its turn is timed from here, even before its first call
    session.turn_calls = 0
    session.ledger.start_turn()
    for agent in session.agents.values():
        agent.history.start_turn(at)
        agent.in_flight, agent.warned = [], []
    _lift_halts(session)


def _lift_halts(session: Session, *_: object) -> None:
    session.halt = session.subagent_halt = None
    for agent in session.agents.values():
        agent.strikes, agent.halt = 0, None
        agent.in_flight = [flight for flight in agent.in_flight if not flight.denied]


def _held(session: Session, event: events.Held, config: Config) -> None:
    for flight in session.agent(event.agent).in_flight[-1:]:
        flight.denied = True


def _attempted(session: Session, event: events.Attempted, config: Config) -> None:
    session.calls += 1
    session.turn_calls += 1
    in_flight = session.agent(event.agent).in_flight
    in_flight.append(Flight(call=event.call, at=event.at, deniable=event.deniable or event.ran))
    del in_flight[:-MAX_REMEMBERED]


def _asked(session: Session, event: events.Asked, config: Config) -> None:
    for flight in session.agent(event.agent).in_flight:
        flight.asked = True


def _errored(session: Session, event: events.Errored, config: Config) -> None:
    for flight in session.agent(event.agent).in_flight:
        flight.errored |= flight.call.id == event.call_id


def _finished(session: Session, event: events.Finished, config: Config) -> None:
    agent = session.agent(event.agent)
    flight = flight_of(agent.in_flight, event.call) or Flight(call=event.call, at=event.at)
    agent.in_flight = [other for other in agent.in_flight if other is not flight]
    if event.call.id:
        remember(session.settled, event.call.id)
    if event.result.status == "denied":
        return
    if agent.history.record(event, flight, config):
        agent.strikes = 0
    if not event.agent:
        session.fatigue.record(event.result, fatigue.curve_of(session, config))


def _interrupted(session: Session, event: events.Interrupted, config: Config) -> None:
    session.agent(event.agent).in_flight = []
    session.lineage.interrupted = True


def _spent(session: Session, event: events.Spent, config: Config) -> None:
    session.ledger.add(event, config)
    context = event.input + event.cache_read + event.cache_write
    if context and not (event.agent or event.summed):
        session.fatigue.context, session.fatigue.billed_model = context, event.model
    outputs = session.ledger.turn_output
    if len(outputs) > MAX_AGENTS:
        del outputs[next(filter(None, outputs))]


def _model_seen(session: Session, event: events.ModelSeen, config: Config) -> None:
    session.model, session.window = event.model, event.window


def _compacted(session: Session, event: events.Compacted, config: Config) -> None:
    session.agent(event.agent).history.compacted()
    if not event.agent:
        session.fatigue.context, session.fatigue.recent = 0, []


def _stopped(session: Session, event: events.Stopped, config: Config) -> None:
    if event.agent and not session.agent(event.agent).halt:
        del session.agents[event.agent]


def _bookmark(session: Session, event: events.Bookmark, config: Config) -> None:
    marks = session.bookmarks
    marks[event.agent] = event
    if len(marks) > MAX_BOOKMARKS:
        oldest = marks.pop(min(filter(None, marks), key=lambda agent: marks[agent].modified))
        session.unmarked_until = max(session.unmarked_until, oldest.modified, oldest.until)


def _tripped(session: Session, trip: events.Trip, config: Config) -> None:
    agent = session.agent(trip.agent)
    if trip.strike:
        agent.strikes, agent.struck_at_output = agent.strikes + 1, session.ledger.output
    told = agent.warned if trip.scope == "loop" else session.warned
    if trip.episode not in told:
        remember(told, trip.episode)
    if trip.action != "warn":
        agent.history.denied_at = trip.call
        for flight in agent.in_flight[-1:]:
            flight.denied = True
    if trip.action == "halt" and trip.agent:
        agent.halt = session.subagent_halt = trip
    elif trip.action == "halt":
        session.halt = trip


def _context_seen(session: Session, event: fatigue.ContextSeen, config: Config) -> None:
    session.fatigue.context = event.tokens


def _knee_looked_up(session: Session, event: fatigue.KneeLookedUp, config: Config) -> None:
    session.fatigue.lookup = event


def _nudged(session: Session, event: fatigue.Nudged, config: Config) -> None:
    session.fatigue.nudges += 1
    session.fatigue.nudged_at = session.fatigue.calls


def _tallied(session: Session, event: fatigue.Tallied, config: Config) -> None:
    for curve in session.fatigue.tally.keys() - session.fatigue.tallied:
        remember(session.fatigue.tallied, curve)
    session.fatigue.tally = {}


def _restartable(session: Session, event: lineage.Restartable, config: Config) -> None:
    session.lineage.restartable = event


def _handoff_saved(session: Session, event: lineage.HandoffSaved, config: Config) -> None:
    session.lineage.handoff = event


def _handoff_restored(session: Session, event: lineage.HandoffRestored, config: Config) -> None:
    session.lineage.restored = event.digest


def _restarted(session: Session, event: lineage.Restarted, config: Config) -> None:
    session.lineage.restarts += 1
    if event.in_place:
        _compacted(session, events.Compacted(), config)
    else:
        session.lineage.restarting = True


def _inherited(session: Session, event: lineage.Inherited, config: Config) -> None:
    session.lineage.predecessor, session.lineage.restarts = event.session, event.restarts
    session.turn_calls += event.turn_calls
    session.ledger.turn_tokens += event.turn_tokens
    session.ledger.forgiven_tokens -= event.tokens
    session.ledger.forgiven_usd -= event.usd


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
    events.Held: _held,
    events.Lifted: _lift_halts,
    events.Ended: _ended,
    fatigue.ContextSeen: _context_seen,
    fatigue.KneeLookedUp: _knee_looked_up,
    fatigue.Nudged: _nudged,
    fatigue.Tallied: _tallied,
    lineage.Restartable: _restartable,
    lineage.HandoffSaved: _handoff_saved,
    lineage.HandoffRestored: _handoff_restored,
    lineage.Restarted: _restarted,
    lineage.Inherited: _inherited,
}
