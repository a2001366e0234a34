"""How each event changes the state. Applying a journal's records in order rebuilds its session."""

from collections.abc import Callable
from typing import Any

from breaker.model import events
from breaker.model.calls import Call, Status
from breaker.model.config import Config
from breaker.model.incidents import Action, Scope
from breaker.state import progress
from breaker.state.history import History, PendingCall
from breaker.state.session import MAX_AGENTS, MAX_POSITIONS, MAX_REMEMBERED, Session, remember


def apply(session: Session, event: events.Event, config: Config) -> None:
    if transition := _TRANSITIONS.get(type(event)):
        transition(session, event, config)


def attempt_of(pending: list[PendingCall], call: Call) -> PendingCall | None:
    """The attempt that a result belongs to: by id, or where calls have none, the latest equal one."""
    for attempt in reversed(pending):
        if attempt.call.id == call.id and (call.id or (attempt.call.key == call.key and not attempt.denied)):
            return attempt
    return None


def _started(session: Session, event: events.Started, config: Config) -> None:
    if event.source == "fork":
        session.forked_at = event.at
    session.restart_state.started_at = event.at
    session.restart_state.process, session.restart_state.ended = event.process, ""


def _ended(session: Session, event: events.Ended, config: Config) -> None:
    session.restart_state.ended = event.reason or "other"
    session.restart_state.process = event.process or session.restart_state.process


def _prompted(session: Session, event: events.Prompted, config: Config) -> None:
    if event.id:
        remember(session.seen_ids, event.id)
    if not event.agent:
        if session.stops and not event.human:  # it was idle until now, which is a wait
            session.agent("").history.count_change_or_wait(session.calls, changed=False)
        session.stops = 0
    if event.human:
        lasting = session.halt if session.halt and session.halt.scope.outlasts_prompt else None
        session.turn += 1
        session.restart_state.restarts = 0
        session.restart_state.interrupted = session.restart_state.restarting = False
        _clear_turn(session, event.at)
        session.halt = lasting


def _scheduled(session: Session, event: events.Scheduled, config: Config) -> None:
    remember(session.scheduled, event.prompt)


def _spent_elsewhere(session: Session, event: events.SpentElsewhere, config: Config) -> None:
    session.elsewhere = event


def _plan_used(session: Session, event: events.PlanUsed, config: Config) -> None:
    session.plan = event.windows


def _reset(session: Session, event: events.Reset, config: Config) -> None:
    session.ledger.reset()
    session.warned = []
    _clear_turn(session, event.at)


def _clear_turn(session: Session, at: float) -> None:
    session.agent("")  # its turn is timed from here, even before its first call
    session.turn_calls = 0
    session.ledger.start_turn()
    for agent in session.agents.values():
        agent.history = History(last_at=at)
        agent.pending, agent.warned = [], []
    _lift_halts(session)


def _lift_halts(session: Session, *_: object) -> None:
    session.halt = session.subagent_halt = None
    for agent in session.agents.values():
        agent.denials, agent.halt = 0, None
        agent.pending = [attempt for attempt in agent.pending if not attempt.denied]


def _held(session: Session, event: events.Held, config: Config) -> None:
    for attempt in session.agent(event.agent).pending[-1:]:
        attempt.denied = True


def _attempted(session: Session, event: events.Attempted, config: Config) -> None:
    session.calls += 1
    session.turn_calls += 1
    pending = session.agent(event.agent).pending
    pending.append(PendingCall(call=event.call, at=event.at, deniable=event.deniable or event.ran))
    del pending[:-MAX_REMEMBERED]


def _asked(session: Session, event: events.Asked, config: Config) -> None:
    for attempt in session.agent(event.agent).pending:
        attempt.asked = True


def _errored(session: Session, event: events.Errored, config: Config) -> None:
    for attempt in session.agent(event.agent).pending:
        attempt.errored |= attempt.call.id == event.call_id


def _finished(session: Session, event: events.Finished, config: Config) -> None:
    agent = session.agent(event.agent)
    attempt = attempt_of(agent.pending, event.call) or PendingCall(call=event.call, at=event.at)
    agent.pending = [other for other in agent.pending if other is not attempt]
    if event.call.id:
        remember(session.seen_ids, event.call.id)
    if event.result.status == Status.DENIED:
        return
    if progress.record(agent.history, event, attempt, config):
        agent.denials = 0
    if event.result.outcome and not event.agent:
        session.fatigue.record(event.result.outcome, session.new_curve(config))


def _interrupted(session: Session, event: events.Interrupted, config: Config) -> None:
    session.agent(event.agent).pending = []
    session.restart_state.interrupted = True


def _spent(session: Session, event: events.Spent, config: Config) -> None:
    session.ledger.add(event, config.prices)
    if event.tokens.prompt and not (event.agent or event.summed):
        session.fatigue.billed(event)
    outputs = session.ledger.turn_output
    if len(outputs) > MAX_AGENTS:
        del outputs[next(filter(None, outputs))]


def _model_seen(session: Session, event: events.ModelSeen, config: Config) -> None:
    session.model, session.window = event.model, event.window


def _compacted(session: Session, event: events.Compacted, config: Config) -> None:
    session.agent(event.agent).history.compacted()
    if not event.agent:
        session.fatigue.emptied()


def _stopped(session: Session, event: events.Stopped, config: Config) -> None:
    if not event.agent:
        session.stops += 1
    elif not session.agent(event.agent).halt:
        del session.agents[event.agent]


def _position(session: Session, event: events.TranscriptPosition, config: Config) -> None:
    marks = session.positions
    marks[event.agent] = event
    if len(marks) > MAX_POSITIONS:
        oldest = marks.pop(min(filter(None, marks), key=lambda agent: marks[agent].modified))
        session.unmarked_until = max(session.unmarked_until, oldest.modified, oldest.until)


def _tripped(session: Session, incident: events.Incident, config: Config) -> None:
    agent = session.agent(incident.agent)
    if incident.counts_to_halt:
        agent.denials, agent.denied_at_output = agent.denials + 1, session.ledger.tokens.output
    told = agent.warned if incident.scope == Scope.LOOP else session.warned
    if incident.trouble not in told:
        remember(told, incident.trouble)
    if incident.action != Action.WARN:
        agent.history.denied_at = incident.call
        for attempt in agent.pending[-1:]:
            attempt.denied |= attempt.call.number == incident.call
    if incident.action == Action.HALT and incident.agent:
        agent.halt = session.subagent_halt = incident
    elif incident.action == Action.HALT:
        session.halt = incident


def _context_seen(session: Session, event: events.ContextSeen, config: Config) -> None:
    session.fatigue.context = event.tokens


def _knee_looked_up(session: Session, event: events.KneeLookedUp, config: Config) -> None:
    session.fatigue.lookup = event


def _nudged(session: Session, event: events.Nudged, config: Config) -> None:
    session.fatigue.nudged(event)


def _tallied(session: Session, event: events.Tallied, config: Config) -> None:
    for curve in session.fatigue.curves.values():
        curve.sessions, curve.buckets = 0, {}


def _restartable(session: Session, event: events.Restartable, config: Config) -> None:
    session.restart_state.restartable = event


def _handoff_saved(session: Session, event: events.HandoffSaved, config: Config) -> None:
    session.restart_state.handoff = event


def _handoff_restored(session: Session, event: events.HandoffRestored, config: Config) -> None:
    session.restart_state.restored = event.digest


def _restarted(session: Session, event: events.Restarted, config: Config) -> None:
    session.restart_state.restarts += 1
    if event.in_place:
        _compacted(session, events.Compacted(), config)
    else:
        session.restart_state.restarting = True


def _inherited(session: Session, event: events.Inherited, config: Config) -> None:
    session.restart_state.predecessor, session.restart_state.restarts = event.session, event.restarts
    session.turn_calls += event.turn_calls
    session.ledger.turn_tokens += event.turn_tokens
    session.ledger.tokens_before_reset -= event.tokens
    session.ledger.usd_before_reset -= event.usd


_TRANSITIONS: dict[type[events.Event], Callable[[Session, Any, Config], None]] = {
    events.Started: _started,
    events.Prompted: _prompted,
    events.Scheduled: _scheduled,
    events.SpentElsewhere: _spent_elsewhere,
    events.PlanUsed: _plan_used,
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
    events.TranscriptPosition: _position,
    events.Incident: _tripped,
    events.Held: _held,
    events.Lifted: _lift_halts,
    events.Ended: _ended,
    events.ContextSeen: _context_seen,
    events.KneeLookedUp: _knee_looked_up,
    events.Nudged: _nudged,
    events.Tallied: _tallied,
    events.Restartable: _restartable,
    events.HandoffSaved: _handoff_saved,
    events.HandoffRestored: _handoff_restored,
    events.Restarted: _restarted,
    events.Inherited: _inherited,
}
