"""What each hook tells the `breaker run` that started its agent."""

import os
from dataclasses import dataclass, field
from enum import StrEnum, auto
from pathlib import Path

from breaker.features.context import Context
from breaker.model.calls import Kind
from breaker.model.events import Attempted, Ended, Finished, HandoffSaved, Interrupted, Stopped
from breaker.model.incidents import Action, Detector, Scope
from breaker.model.records import encode
from breaker.model.request import Request
from breaker.state.history import PendingCall
from breaker.store import files
from breaker.system import processes

# Enough for the shells between a harness and its hook.
_GENERATIONS = 6


class Moment(StrEnum):
    CALL = auto()
    """The model asks for a tool."""
    TURN_END = auto()
    SESSION_END = auto()
    OTHER = auto()


@dataclass(kw_only=True)
class Trip:
    """An incident, as a run reports it."""

    session: str
    detector: Detector
    action: Action
    subject: str
    """Equal for the same trouble, also in another session."""
    fact: str


@dataclass(kw_only=True)
class Beat:
    harness: str
    session: str
    project: str = ""
    agent: str = ""
    moment: Moment = Moment.OTHER
    ancestry: list[int] = field(default_factory=list)
    """The ids of the hook's process, its parent and so on."""
    running: int = 0
    """Calls that were let through and have not finished."""
    paused: bool = False
    transcripts: dict[str, str] = field(default_factory=dict)
    """By agent."""
    usd: float = 0.0
    """The session's, so far."""
    incidents: list[Trip] = field(default_factory=list)
    handoffs: list[HandoffSaved] = field(default_factory=list)
    edited: list[str] = field(default_factory=list)
    unpriced: list[str] = field(default_factory=list)
    denial: str = ""
    halt: str = ""
    """Why the agent is halted, if it is."""
    scope: Scope = Scope.LOOP
    """The halt's."""


def beat(run_log: str, context: Context) -> None:
    request, verdict, session = context.request, context.verdict, context.session
    record = Beat(
        harness=request.harness,
        session=request.session,
        project=str(context.project),
        agent=request.agent,
        moment=_moment(request),
        ancestry=_ancestry(),
        running=sum(_is_running(attempt) for agent in session.agents.values() for attempt in agent.pending),
        paused=context.config.paused,
        transcripts=request.transcripts,
        usd=session.ledger.own_usd,
        incidents=[
            Trip(
                session=request.session,
                detector=each.detector,
                action=each.action,
                subject=each.trouble.subject,
                fact=each.fact,
            )
            for each in verdict.incidents
        ],
        handoffs=[each for each in context.records if isinstance(each, HandoffSaved)],
        edited=_edited(context),
        unpriced=session.ledger.unpriced,
        denial=verdict.reason if verdict.action == Action.DENY else "",
        halt=verdict.reason if verdict.action == Action.HALT else "",
        scope=verdict.halt.scope if verdict.halt else Scope.LOOP,
    )
    try:
        with files.open_log(Path(run_log)) as log:
            files.append(log, encode(record))
    except FileNotFoundError:
        pass  # the run is over, and its agent left something behind


def _moment(request: Request) -> Moment:
    for event in request.events:
        if isinstance(event, Attempted):
            return Moment.CALL
        if isinstance(event, Stopped | Interrupted) and not request.agent:
            return Moment.TURN_END
        if isinstance(event, Ended) and not request.agent:
            return Moment.SESSION_END
    return Moment.OTHER


def _edited(context: Context) -> list[str]:
    calls = [each.call for each in context.records if isinstance(each, Finished) and each.call.change]
    return [os.path.join(context.request.folder, path) for call in calls for path in call.paths]


def _is_running(attempt: PendingCall) -> bool:
    """An edit takes no time, and one that fails may never be reported."""
    return not attempt.denied and (attempt.call.kind != Kind.EDIT or attempt.asked)


def _ancestry() -> list[int]:
    """The hook has to look: by the time its beat is read, it and its shell are gone."""
    found = [os.getpid(), os.getppid()]
    while len(found) < _GENERATIONS and found[-1] > 1 and (parent := processes.parent_of(found[-1])):
        found.append(parent)
    return found
