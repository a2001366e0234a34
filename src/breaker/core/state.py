"""All that the engine remembers of a session. Each list in it has a limit."""

from __future__ import annotations

from breaker.core.fatigue import Fatigue
from breaker.core.history import History
from breaker.core.ledger import Ledger
from breaker.core.lineage import Lineage
from breaker.lean.record import Record

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

    from breaker.core.events import Bookmark, Call, Trip

MAX_AGENTS = 32
MAX_BOOKMARKS = 64
MAX_REMEMBERED = 32


class Flight(Record):
    """An attempted call whose result has not arrived."""

    call: Call
    at: float = 0.0
    deniable: bool = True
    denied: bool = False
    errored: bool = False
    asked: bool = False
    """A person was asked for permission meanwhile."""


class Agent(Record):
    """Loop state, kept apart for the main agent and each subagent."""

    history: History
    in_flight: list[Flight] = []
    strikes: int = 0
    """Denials since the last progress."""
    struck_at_output: int = 0
    """The session's output tokens at the last of them. Until they grow, the model has not replied."""
    warned: list[str] = []
    """Episodes of this agent's that it has been told of."""
    halt: Trip | None = None


class Session(Record):
    ledger: Ledger
    fatigue: Fatigue
    lineage: Lineage
    agents: dict[str, Agent] = {}
    calls: int = 0
    turn: int = 0
    """The number of human prompts."""
    turn_calls: int = 0
    model: str = ""
    window: int = 0
    settled: list[str] = []
    """The ids of the latest results and prompts, so that an event delivered twice counts once."""
    warned: list[str] = []
    """Budget episodes that the agents have been told of."""
    halt: Trip | None = None
    """A halt of the main agent, which holds for every subagent too."""
    subagent_halt: Trip | None = None
    run_settings: dict[str, Any] = {}
    """The `Config` fields that `breaker run` gave the latest hook. For display, so not in the journal."""
    forked_at: float = 0.0
    bookmarks: dict[str, Bookmark] = {}
    unmarked_until: float = 0.0
    """Bookmarks past the limit are dropped. Their transcripts have been read up to this time."""

    def agent(self, name: str) -> Agent:
        """The named agent's state. Past the limit, the subagent that has been idle longest is forgotten."""
        agent = self.agents[name] = self.agents.pop(name) if name in self.agents else Agent(history=History())
        if len(self.agents) > MAX_AGENTS:
            del self.agents[next(filter(None, self.agents))]
        return agent


def new_session() -> Session:
    return Session(ledger=Ledger(), fatigue=Fatigue(), lineage=Lineage())


def remember(items: list[str], item: str) -> None:
    items.append(item)
    del items[:-MAX_REMEMBERED]
