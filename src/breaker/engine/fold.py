"""The fold that hooks, replay and Tracker share: an event is admitted, applied, then judged."""

from collections.abc import Iterable

from breaker.engine import circuit
from breaker.engine.admit import admit
from breaker.engine.messages import for_person, still_halted
from breaker.model.config import Config
from breaker.model.events import (
    Attempted,
    Event,
    Held,
    Incident,
    Lifted,
    Prompted,
    Stopped,
)
from breaker.model.incidents import Action, Detector, Scope
from breaker.model.verdict import Verdict
from breaker.state.session import Session
from breaker.state.transitions import apply


def fold(
    session: Session, events: Iterable[Event], config: Config, verdict: Verdict | None = None
) -> tuple[Verdict, list[Event]]:
    """Move the session on. Returns the verdict, and the records from which `apply` rebuilds the state."""
    verdict = verdict or Verdict()
    records: list[Event] = []

    def record(event: Event) -> None:
        apply(session, event, config)
        records.append(event)

    for delivered in events:
        for event in admit(session, delivered, config):
            record(event)
            verdict.restarted |= isinstance(event, Stopped) and session.stops > 1
            if circuit.halt_is_over(session, event, config):
                record(Lifted(at=event.at))
            if halt := circuit.holding_halt(session, event, config):
                _hold(
                    verdict, halt, circuit.spent_budget(session, event, config), isinstance(event, Prompted)
                )
                if isinstance(event, Attempted) and event.deniable:
                    record(Held(at=event.at, agent=event.agent))
            elif not config.paused:
                for incident in circuit.judge(session, event, config):
                    incident.call = incident.call or session.calls
                    record(incident)
                    _announce(verdict, incident)
    return verdict, records


def _announce(verdict: Verdict, incident: Incident) -> None:
    verdict.incidents.append(incident)
    verdict.escalate(incident.action, incident.reason)
    verdict.notices.append(for_person(incident))
    # These are found when the model has stopped listening, or are the person's business.
    for_person_only = incident.detector is Detector.THINKING or incident.scope in (Scope.RESTARTS, Scope.PLAN)
    if incident.action is Action.WARN and not for_person_only:
        verdict.context.append(incident.reason)
    if incident.action == Action.HALT:
        verdict.halt, verdict.alert = incident, "breaker halted the agent"


def _hold(verdict: Verdict, halt: Incident, fact: str, at_prompt: bool) -> None:
    if verdict.action != Action.HALT:
        reason, notice = still_halted(halt, fact)
        verdict.escalate(Action.HALT, reason)
        verdict.halt = halt
        # A call was told the way on with the halt. A refused prompt may be the person's, much later.
        verdict.notices.append(notice if at_prompt else reason)
