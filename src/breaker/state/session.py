"""All that the engine remembers of a session. Each list in it has a limit."""

from dataclasses import dataclass, field
from typing import Any

from breaker.model.config import Config
from breaker.model.events import Incident, PlanWindow, SpentElsewhere, TranscriptPosition
from breaker.model.incidents import Trouble
from breaker.spend.ledger import Ledger
from breaker.state.fatigue import Curve, Fatigue
from breaker.state.history import History, PendingCall
from breaker.state.restarts import RestartState

MAX_AGENTS = 32
MAX_POSITIONS = 64
MAX_REMEMBERED = 32
USUAL_WINDOW = 200_000
_LONG_WINDOW = 1_000_000


@dataclass(kw_only=True)
class Agent:
    """Loop state, kept apart for the main agent and each subagent."""

    history: History = field(default_factory=History)
    pending: list[PendingCall] = field(default_factory=list)
    denials: int = 0
    """Denials since the last progress."""
    denied_at_output: int = 0
    """The session's output tokens at the last of them. Until they grow, the model has not replied."""
    warned: list[Trouble] = field(default_factory=list)
    """What it has been told of."""
    halt: Incident | None = None


@dataclass(kw_only=True)
class Session:
    ledger: Ledger = field(default_factory=Ledger)
    fatigue: Fatigue = field(default_factory=Fatigue)
    restart_state: RestartState = field(default_factory=RestartState)
    agents: dict[str, Agent] = field(default_factory=dict)
    calls: int = 0
    turn: int = 0
    """The number of human prompts."""
    turn_calls: int = 0
    stops: int = 0
    """How often the main agent has ended its turn since the last prompt. Something restarts it, if over 1."""
    scheduled: list[str] = field(default_factory=list)
    """The prompts that the harness will submit by itself."""
    elsewhere: SpentElsewhere = field(default_factory=SpentElsewhere)
    plan: list[PlanWindow] = field(default_factory=list)
    model: str = ""
    window: int = 0
    seen_ids: list[str] = field(default_factory=list)
    """The ids of the latest results and prompts, so that an event delivered twice counts once."""
    warned: list[Trouble] = field(default_factory=list)
    """Spent budgets that the agents have been told of."""
    halt: Incident | None = None
    """A halt of the main agent, which holds for every subagent too."""
    subagent_halt: Incident | None = None
    run_settings: dict[str, Any] = field(default_factory=dict)
    """The `Config` fields that `breaker run` gave the latest hook. For display, so not in the journal."""
    forked_at: float = 0.0
    positions: dict[str, TranscriptPosition] = field(default_factory=dict)
    unmarked_until: float = 0.0
    """Positions past the limit are dropped. Their transcripts have been read up to this time."""

    def agent(self, name: str) -> Agent:
        """The named agent's state. Past the limit, the subagent that has been idle longest is forgotten."""
        agent = self.agents[name] = self.agents.pop(name) if name in self.agents else Agent()
        if len(self.agents) > MAX_AGENTS:
            del self.agents[next(filter(None, self.agents))]
        return agent

    @property
    def model_in_use(self) -> str:
        return self.model or self.fatigue.billed_model

    def context_window(self, config: Config) -> int:
        is_long = "[1m]" in self.model or self.fatigue.context > USUAL_WINDOW
        return config.context_window or self.window or (_LONG_WINDOW if is_long else USUAL_WINDOW)

    def new_curve(self, config: Config) -> Curve:
        """An empty one of this session alone, for the model and window in use."""
        thousands = round(self.context_window(config) / 1000)
        window = f"{thousands}k" if thousands < 1000 else f"{thousands / 1000:.2g}M"
        return Curve(model=self.model_in_use.partition("[")[0].strip()[:100], window=window, sessions=1)


def remember[Item](items: list[Item], item: Item) -> None:
    items.append(item)
    del items[:-MAX_REMEMBERED]
