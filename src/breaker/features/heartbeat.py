"""What each hook tells the `breaker run` that started its agent."""

from dataclasses import dataclass, field

from breaker.features.context import Context
from breaker.model.calls import Kind
from breaker.model.events import Ended, Interrupted, Stopped
from breaker.model.incidents import Action
from breaker.model.records import encode
from breaker.state.history import PendingCall
from breaker.store import files


@dataclass(kw_only=True)
class Beat:
    harness: str
    session: str
    agent: str = ""
    running: int = 0
    """Calls that were let through and have not finished."""
    resting: bool = False
    """Nothing is expected of the model: the turn is over, or breaker is paused."""
    transcripts: list[str] = field(default_factory=list)
    usd: float = 0.0
    """What the session has spent of its budget."""
    unpriced: list[str] = field(default_factory=list)
    denial: str = ""
    halt: str = ""
    """Why the agent is halted, if it is."""


def beat(run_log: str, context: Context) -> None:
    request, verdict, session = context.request, context.verdict, context.session
    turn_over = not request.agent and any(
        isinstance(event, Stopped | Interrupted | Ended) for event in request.events
    )
    record = Beat(
        harness=request.harness,
        session=request.session,
        agent=request.agent,
        running=sum(_is_running(attempt) for agent in session.agents.values() for attempt in agent.pending),
        resting=turn_over or context.config.paused,
        transcripts=list(request.transcripts.values()),
        usd=session.ledger.budget_usd,
        unpriced=session.ledger.unpriced,
        denial=verdict.reason if verdict.action == Action.DENY else "",
        halt=verdict.reason if verdict.action == Action.HALT else "",
    )
    try:
        with files.open_log(run_log) as log:
            files.append(log, encode(record))
    except FileNotFoundError:
        pass  # the run is over, and its agent left something behind


def _is_running(attempt: PendingCall) -> bool:
    """An edit takes no time, and one that fails may never be reported."""
    return not attempt.denied and (attempt.call.kind != Kind.EDIT or attempt.asked)
