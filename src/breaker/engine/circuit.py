"""From findings to action: warn once, deny, halt after three denials or at a budget, and hold the halt."""

from dataclasses import replace

from breaker.detect import detectors
from breaker.engine import messages
from breaker.model.config import Config, Mode
from breaker.model.events import Attempted, Event, Finished, Incident, Prompted, Stopped
from breaker.model.incidents import Action, Detector, Scope, Trouble
from breaker.model.verdict import Finding
from breaker.state.session import Session

DENIALS_TO_HALT = 3
_GOING_ON = Attempted | Finished | Prompted | Stopped
"""The events that another model request can follow."""


def judge(session: Session, event: Event, config: Config) -> list[Incident]:
    """The new incidents that an applied event causes."""
    if isinstance(event, Attempted) and event.call.exempt:
        return []
    incidents = _reach_parent(session, event, config)
    scopes_heard = set()
    for name, finding in detectors.run(detectors.DETECTORS.get(type(event), []), session, event, config):
        if any(incident.action != Action.WARN for incident in incidents):
            break
        if not finding.advisory:
            if finding.scope in scopes_heard:
                continue
            scopes_heard.add(finding.scope)
        elif finding.scope is Scope.LOOP and any(incident.scope is Scope.LOOP for incident in incidents):
            continue  # one word about a loop is enough
        incidents += _act(session, event, config, name, finding)
    return incidents


def holding_halt(session: Session, event: Event, config: Config) -> Incident | None:
    """The earlier halt that stops this event's agent from going on."""
    if not isinstance(event, _GOING_ON):
        return None
    if isinstance(event, Attempted) and event.call.exempt:
        return None
    agent = session.agents.get(event.agent)
    halts = session.halt, agent.halt if agent else None
    return next((halt for halt in halts if halt and _still_applies(halt, session, event, config)), None)


def halt_is_over(session: Session, event: Event, config: Config) -> bool:
    """Whether a call or a prompt gets past a halt, which must then not come back."""
    halts = filter(None, (session.halt, session.subagent_halt))
    return isinstance(event, Attempted | Prompted) and any(
        not _still_applies(halt, session, event, config) for halt in halts
    )


def spent_budget(session: Session, event: Event, config: Config) -> str:
    """Which budget is spent, as a sentence; empty if none is."""
    return next((found.fact for _, found in detectors.run(detectors.BUDGETS, session, event, config)), "")


def _still_applies(halt: Incident, session: Session, event: Event, config: Config) -> bool:
    if config.paused or config.mode != Mode.BRAKE or not config.enabled(halt.detector):
        return False
    return not halt.scope.is_budget or bool(spent_budget(session, event, config))


def _act(
    session: Session, event: Event, config: Config, detector: Detector, finding: Finding
) -> list[Incident]:
    agent = session.agent(event.agent)
    brakes = config.mode is Mode.BRAKE and not finding.advisory
    if brakes and finding.last_word and not _has_had_last_word(session, event, finding):
        can_deny = isinstance(event, Attempted) and event.deniable
        return [_incident(event, detector, finding, Action.DENY)] if can_deny else []
    if brakes and finding.scope is not Scope.LOOP:  # each denial would cost another request
        return [_incident(event, detector, finding, Action.HALT)]
    if not (brakes and isinstance(event, Attempted)):
        told = agent.warned if finding.scope == Scope.LOOP else session.warned
        if finding.trouble in told:
            return []
        return [_incident(event, detector, finding, Action.WARN)]
    counts_to_halt = not _denied_unseen(session, event)
    if counts_to_halt and agent.denials + 1 >= DENIALS_TO_HALT:
        return [_incident(event, detector, finding, Action.HALT, counts_to_halt)]
    return [
        _incident(event, detector, finding, Action.DENY if event.deniable else Action.WARN, counts_to_halt)
    ]


def _has_had_last_word(session: Session, event: Event, finding: Finding) -> bool:
    """Whether the agent was told to hand off, and has had a request in which to do so."""
    if isinstance(event, Prompted):
        return not event.human
    if finding.trouble not in session.warned:
        return isinstance(event, Stopped) and session.stops > 1
    return isinstance(event, Stopped) or (isinstance(event, Attempted) and not _denied_unseen(session, event))


def _denied_unseen(session: Session, attempt: Attempted) -> bool:
    """Whether another call of the same reply was denied: the model has had no chance to heed that."""
    agent = session.agent(attempt.agent)
    no_reply_since = 0 < agent.denied_at_output == session.ledger.tokens.output
    return (attempt.batched or no_reply_since) and any(
        other.denied and other.call.key != attempt.call.key for other in agent.pending
    )


def _reach_parent(session: Session, event: Event, config: Config) -> list[Incident]:
    """A harness tells the parent of a halted subagent nothing. It hears why, can reply, and makes no call."""
    halt = session.subagent_halt
    if not halt or event.agent or not isinstance(event, Attempted | Finished | Prompted):
        return []
    if not _still_applies(halt, session, event, config):
        return []
    fact = f"A subagent was halted at call {halt.call}, with its work unfinished."
    finding = Finding(trouble=Trouble(f"subagent {halt.call}"), fact=fact, calls=halt.calls, scope=halt.scope)
    if isinstance(event, Attempted):
        return [replace(_incident(event, halt.detector, finding, Action.HALT), urgent=False, denied=None)]
    finding.advisory = True
    finding.advice = "No further tool call will run in this turn; a reply can say how far the work got."
    return _act(session, event, config, halt.detector, finding)


def _incident(
    event: Event, detector: Detector, finding: Finding, action: Action, counts_to_halt: bool = False
) -> Incident:
    incident = Incident(
        at=event.at,
        agent=event.agent,
        detector=detector,
        action=action,
        trouble=finding.trouble,
        calls=finding.calls,
        scope=finding.scope,
        counts_to_halt=counts_to_halt,
    )
    if isinstance(event, Attempted | Finished):
        incident.call = event.call.number
        incident.denied = event.call if finding.scope is Scope.LOOP else None
    is_spent_cap = finding.scope.is_budget and not finding.advisory and action is Action.WARN
    incident.urgent = action is Action.HALT or is_spent_cap or finding.scope is Scope.RESTARTS
    messages.word(incident, finding)
    return incident
