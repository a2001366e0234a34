"""From findings to action: warn once, deny, halt after three denials, and hold the halt."""

from __future__ import annotations

from breaker.core import detectors
from breaker.core.events import Attempted, Finished, Prompted, Trip
from breaker.core.verdict import Finding

TYPE_CHECKING = False
if TYPE_CHECKING:
    from breaker.core.config import Config
    from breaker.core.events import Call, Event
    from breaker.core.state import Session

STRIKES_TO_HALT = 3


def judge(session: Session, event: Event, config: Config) -> list[Trip]:
    """The new trips that an applied event causes."""
    if isinstance(event, Attempted) and writes_handoff(event.call):
        return []
    trips = _reach_parent(session, event, config)
    scopes_heard = set()
    for name, finding in detectors.run(detectors.DETECTORS.get(type(event), []), session, event, config):
        if any(trip.action != "warn" for trip in trips):
            break
        if not finding.advisory:
            if finding.scope in scopes_heard:
                continue
            scopes_heard.add(finding.scope)
        trips += _act(session, event, config, name, finding)
    return trips


def holding_halt(session: Session, event: Event, config: Config) -> Trip | None:
    """The earlier halt that stops this event's agent from going on."""
    if not isinstance(event, Attempted | Finished | Prompted):
        return None
    if isinstance(event, Attempted) and writes_handoff(event.call):
        return None
    agent = session.agents.get(event.agent)
    halts = session.halt, agent.halt if agent else None
    return next((halt for halt in halts if halt and _still_applies(halt, session, event, config)), None)


def halt_is_over(session: Session, event: Event, config: Config) -> bool:
    """Whether a call gets past a halt. The work then moves on, and the halt must not come back."""
    halts = filter(None, (session.halt, session.subagent_halt))
    return isinstance(event, Attempted) and any(
        not _still_applies(halt, session, event, config) for halt in halts
    )


def writes_handoff(call: Call) -> bool:
    return call.tool.endswith("take_break") or (
        call.kind == "edit"
        and bool(call.paths)
        and all(path.replace("\\", "/").split("/")[-3:-1] == [".histori", "handoffs"] for path in call.paths)
    )


def _still_applies(halt: Trip, session: Session, event: Event, config: Config) -> bool:
    if config.paused or config.mode != "brake" or not config.enabled(halt.detector):
        return False
    return halt.scope == "loop" or any(detectors.run(detectors.BUDGETS, session, event, config))


def _act(session: Session, event: Event, config: Config, detector: str, finding: Finding) -> list[Trip]:
    agent = session.agent(event.agent)
    if finding.advisory or config.mode != "brake" or not isinstance(event, Attempted):
        told = agent.warned if finding.scope == "loop" else session.warned
        if f"{detector} {finding.episode}" in told:
            return []
        return [_trip(event, detector, finding, "warn")]
    strike = not _denied_unseen(session, event, finding)
    if strike and agent.strikes + 1 >= STRIKES_TO_HALT:
        return [_trip(event, detector, finding, "halt", strike)]
    return [_trip(event, detector, finding, "deny" if event.deniable else "warn", strike)]


def _denied_unseen(session: Session, attempt: Attempted, finding: Finding) -> bool:
    """Whether another call of the same reply was denied: the model has had no chance to heed that."""
    agent = session.agent(attempt.agent)
    no_reply_since = finding.scope == "loop" and 0 < agent.struck_at_output == session.ledger.output
    return (attempt.batched or no_reply_since) and any(
        flight.denied and flight.call.key != attempt.call.key for flight in agent.in_flight
    )


def _reach_parent(session: Session, event: Event, config: Config) -> list[Trip]:
    """A harness tells the parent of a halted subagent nothing. It hears why, can reply, and makes no call."""
    halt = session.subagent_halt
    if not halt or event.agent or not isinstance(event, Attempted | Finished | Prompted):
        return []
    if not _still_applies(halt, session, event, config):
        return []
    fact = f"A subagent was halted at call {halt.call}, with its work unfinished."
    finding = Finding(episode=f"subagent {halt.call}", fact=fact, calls=halt.calls, scope=halt.scope)
    if isinstance(event, Attempted):
        return [_trip(event, halt.detector, finding, "halt")]
    finding.advice = "No further tool call will run in this turn; a reply can say how far the work got."
    return _act(session, event, config, halt.detector, finding)


def _trip(event: Event, detector: str, finding: Finding, action: str, strike: bool = False) -> Trip:
    from breaker.core import messages

    trip = Trip(
        at=event.at,
        agent=event.agent,
        detector=detector,
        action=action,
        episode=f"{detector} {finding.episode}",
        calls=finding.calls,
        scope=finding.scope,
        strike=strike,
    )
    if isinstance(event, Attempted | Finished):
        trip.call = event.call.number
    messages.word(trip, finding)
    return trip
