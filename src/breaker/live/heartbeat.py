"""What each hook tells the `breaker run` that started its agent."""

from __future__ import annotations

from breaker.lean.record import Record, encode
from breaker.store import files

TYPE_CHECKING = False
if TYPE_CHECKING:
    from breaker.live.visit import Visit


class Beat(Record):
    harness: str
    session: str
    running: int = 0
    """Calls that were let through and have not finished."""
    transcripts: list[str] = []
    halt: str = ""
    """Why the main agent is halted, if it is."""


def beat(run_log: str, visit: Visit) -> None:
    delivery, verdict = visit.delivery, visit.verdict
    flights = [flight for agent in visit.session.agents.values() for flight in agent.in_flight]
    record = Beat(
        harness=delivery.harness,
        session=delivery.session,
        running=sum(not flight.denied for flight in flights),
        transcripts=list(delivery.transcripts.values()),
        halt=verdict.reason if verdict.action == "halt" else "",
    )
    try:
        with files.open_log(run_log) as log:
            files.append(log, encode(record))
    except FileNotFoundError:
        pass  # the run is over, and its agent left something behind
