"""How an incident is put to the model and to the person. Only the person is told how to lift it."""

from breaker.model.events import Incident
from breaker.model.incidents import Action, Scope
from breaker.model.verdict import Finding
from breaker.model.wording import quote

_OPENINGS = {
    Action.WARN: "breaker noticed",
    Action.DENY: "breaker denied this call",
    Action.HALT: "breaker halted this turn",
}
_WAYS_ON = {
    Scope.LOOP: "A new prompt clears it. If the repetition is intended, type `breaker allow`.",
    Scope.TURN: "A new prompt starts a new turn.",
    Scope.SESSION: "To go on, type `breaker reset`, which starts its budgets again.",
    Scope.RUN: "To go on, run it again with a higher --max-usd.",
    Scope.DAY: "To raise it, type `breaker config set --user budget.dayUsd DOLLARS`.",
    Scope.PLAN: "To raise the limit, type `breaker config set --user budget.planPct PERCENT`.",
    Scope.RESTARTS: "It runs again after a change to the work tree, or after `breaker reset`.",
}


def word(incident: Incident, finding: Finding) -> None:
    advice = "" if incident.action == Action.HALT else finding.advice
    incident.fact = finding.fact
    incident.reason = f"{_OPENINGS[incident.action]} ({_name(incident)}): {finding.fact} {advice}".rstrip()
    incident.excerpt = quote(finding.excerpt, 200)


def for_person(incident: Incident) -> str:
    whose = "a subagent's" if incident.agent else "the"
    if incident.action == Action.WARN:
        where = " in a subagent" if incident.agent else ""
        return f"breaker warning{where} ({_name(incident)}): {incident.fact}"
    if incident.action == Action.DENY:
        return f"breaker denied {whose} call ({_name(incident)}): {incident.fact}"
    return f"breaker halted {whose} turn ({_name(incident)}): {incident.fact} {way_on(incident.scope)}"


def way_on(scope: Scope) -> str:
    return _WAYS_ON[scope]


def still_halted(halt: Incident, fact: str = "") -> tuple[str, str]:
    """For the model, and for the person."""
    reason = f"breaker halted this turn at call {halt.call} ({_name(halt)}), and the halt still holds."
    reason = f"{reason} {fact}".rstrip()
    return reason, f"{reason} {_WAYS_ON[halt.scope]}"


def _name(incident: Incident) -> str:
    return f"{incident.detector}, {incident.detector.label}"
