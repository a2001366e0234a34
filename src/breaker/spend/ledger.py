"""Tokens and dollars of a session and its subagents, with each message counted once."""

from dataclasses import dataclass, field, replace

from breaker.model.config import Prices
from breaker.model.events import Spent
from breaker.model.tokens import Tokens
from breaker.spend.prices import cautious_cost, cost_of

_OPEN_MESSAGES = 16
_OPEN_AGENTS = 32
_UNPRICED_MODELS = 8


@dataclass(kw_only=True)
class Output:
    """What one agent has produced in this turn."""

    tokens: int = 0
    thinking_tokens: int = 0
    thinking_chars: int = 0
    said_chars: int = 0


@dataclass(kw_only=True)
class Ledger:
    tokens: Tokens = field(default_factory=Tokens)
    usd: float = 0.0
    """Of the priced messages alone."""
    unpriced: list[str] = field(default_factory=list)
    """Models with no known price."""
    unpriced_usd: float = 0.0
    """Their messages, at the cautious price."""
    turn_tokens: int = 0
    turn_output: dict[str, Output] = field(default_factory=dict)
    tokens_before_reset: int = 0
    usd_before_reset: float = 0.0
    """What was spent before the last reset; below zero for what an earlier session handed on."""
    latest: dict[str, Tokens] = field(default_factory=dict)
    """The counts so far of the latest messages, which may be reported again."""
    writing: dict[str, str] = field(default_factory=dict)
    """Each agent's last message. It stays among the latest, however much the others say meanwhile."""

    @property
    def budget_tokens(self) -> int:
        return self.tokens.uncached - self.tokens_before_reset

    @property
    def budget_usd(self) -> float:
        return self.usd + self.unpriced_usd - self.usd_before_reset

    @property
    def own_usd(self) -> float:
        """The same, without what an earlier session handed on."""
        return self.budget_usd + min(self.usd_before_reset, 0)

    def add(self, spent: Spent, prices: Prices) -> None:
        whole = added = spent.tokens
        if counted := self.latest.pop(spent.message, None):
            whole = counted.largest(spent.tokens)
            added = whole - counted
        if spent.message:
            self._remember(spent, whole)
        self.tokens += added
        if added:
            old = cost_of(replace(spent, tokens=counted), prices) if counted else 0.0
            new = cost_of(replace(spent, tokens=whole) if counted else spent, prices)
            if old is not None and new is not None:
                self.usd += new - old
            else:
                self.unpriced_usd += cautious_cost(added)
                self.unpriced = list(dict.fromkeys([*self.unpriced, spent.model]))[:_UNPRICED_MODELS]
        if not spent.past_turn:
            self.turn_tokens += added.uncached
            produced = self.turn_output.setdefault(spent.agent, Output())
            produced.tokens += added.output
            produced.thinking_tokens += added.thinking
            produced.thinking_chars += spent.thinking_chars
            produced.said_chars += spent.said_chars

    def start_turn(self) -> None:
        self.turn_tokens = 0
        self.turn_output = {}

    def reset(self) -> None:
        self.tokens_before_reset = self.tokens.uncached
        self.usd_before_reset = self.usd + self.unpriced_usd

    def _remember(self, spent: Spent, counts: Tokens) -> None:
        self.latest[spent.message] = counts
        self.writing.pop(spent.agent, None)
        self.writing[spent.agent] = spent.message
        if len(self.writing) > _OPEN_AGENTS:
            del self.writing[next(filter(None, self.writing))]
        if len(self.latest) >= _OPEN_MESSAGES + len(self.writing):
            del self.latest[next(each for each in self.latest if each not in self.writing.values())]
