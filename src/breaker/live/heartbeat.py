"""What each hook tells the `breaker run` that started its agent."""

from __future__ import annotations

from breaker.core.events import Ended, Interrupted, Stopped
from breaker.lean.record import Record, encode
from breaker.store import files

TYPE_CHECKING = False
if TYPE_CHECKING:
    from breaker.core.state import Flight
    from breaker.live.visit import Visit


class Beat(Record):
    harness: str
    session: str
    agent: str = ""
    running: int = 0
    """Calls that were let through and have not finished."""
    resting: bool = False
    """Nothing is expected of the model: the turn is over, or breaker is paused."""
    transcripts: list[str] = []
    usd: float = 0.0
    """What the session has spent of its budget."""
    unpriced: list[str] = []
    denial: str = ""
    halt: str = ""
    """Why the agent is halted, if it is."""


def beat(run_log: str, visit: Visit) -> None:
    delivery, verdict, session = visit.delivery, visit.verdict, visit.session
    turn_over = not delivery.agent and any(
        isinstance(event, Stopped | Interrupted | Ended) for event in delivery.events
    )
    record = Beat(
        harness=delivery.harness,
        session=delivery.session,
        agent=delivery.agent,
        running=sum(_is_running(flight) for agent in session.agents.values() for flight in agent.in_flight),
        resting=turn_over or visit.config.paused,
        transcripts=list(delivery.transcripts.values()),
        usd=session.ledger.budget_usd,
        unpriced=session.ledger.unpriced,
        denial=verdict.reason if verdict.action == "deny" else "",
        halt=verdict.reason if verdict.action == "halt" else "",
    )
    try:
        with files.open_log(run_log) as log:
            files.append(log, encode(record))
    except FileNotFoundError:
        pass  # the run is over, and its agent left something behind


def _is_running(flight: Flight) -> bool:
    """An edit takes no time, and one that fails may never be reported."""
    return not flight.denied and (flight.call.kind != "edit" or flight.asked)
