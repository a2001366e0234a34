"""Tokens and dollars of a session and its subagents, with each message counted once."""

from __future__ import annotations

from breaker.lean.record import Record

TYPE_CHECKING = False
if TYPE_CHECKING:
    from breaker.core.config import Config
    from breaker.core.events import Spent

_OPEN_MESSAGES = 16
_OPEN_AGENTS = 32
_UNPRICED_MODELS = 8


class Output(Record):
    """What one agent has produced in this turn."""

    tokens: int = 0
    thinking_tokens: int = 0
    thinking_chars: int = 0
    said_chars: int = 0


class Ledger(Record):
    input: int = 0
    output: int = 0
    cache_read: int = 0
    cache_write: int = 0
    usd: float = 0.0
    """Of the priced messages alone."""
    unpriced: list[str] = []
    """Models with no known price."""
    turn_tokens: int = 0
    turn_output: dict[str, Output] = {}
    forgiven_tokens: int = 0
    forgiven_usd: float = 0.0
    """What was spent before the last reset; below zero for what an earlier session handed on."""
    latest: dict[str, list[int]] = {}
    """The counts so far of the latest messages, which may be reported again."""
    writing: dict[str, str] = {}
    """Each agent's last message. It stays among the latest, however much the others say meanwhile."""

    @property
    def budget_tokens(self) -> int:
        return self.input + self.output - self.forgiven_tokens

    @property
    def budget_usd(self) -> float:
        return self.usd - self.forgiven_usd

    def add(self, spent: Spent, config: Config) -> None:
        from breaker.core.prices import cost

        reported = [
            spent.input,
            spent.output,
            spent.cache_read,
            spent.cache_write,
            spent.cache_write_1h,
            spent.thinking_tokens,
        ]
        before = self.latest.pop(spent.message, None) or [0] * len(reported)
        after = list(map(max, before, reported))
        if spent.message:
            self._remember(spent, after)
        input, output, cache_read, cache_write, _, thinking = map(int.__sub__, after, before)
        self.input += input
        self.output += output
        self.cache_read += cache_read
        self.cache_write += cache_write
        if after != before:
            old, new = (
                cost(spent.model, *counts[:5], at=spent.at, overrides=config.prices)
                for counts in (before, after)
            )
            if old is not None and new is not None:
                self.usd += new - old
            elif spent.model not in self.unpriced and len(self.unpriced) < _UNPRICED_MODELS:
                self.unpriced.append(spent.model)
        if not spent.past_turn:
            self.turn_tokens += input + output
            produced = self.turn_output.setdefault(spent.agent, Output())
            produced.tokens += output
            produced.thinking_tokens += thinking
            produced.thinking_chars += spent.thinking_chars
            produced.said_chars += spent.said_chars

    def start_turn(self) -> None:
        self.turn_tokens = 0
        self.turn_output = {}

    def forgive(self) -> None:
        self.forgiven_tokens = self.input + self.output
        self.forgiven_usd = self.usd

    def _remember(self, spent: Spent, counts: list[int]) -> None:
        self.latest[spent.message] = counts
        self.writing.pop(spent.agent, None)
        self.writing[spent.agent] = spent.message
        if len(self.writing) > _OPEN_AGENTS:
            del self.writing[next(filter(None, self.writing))]
        if len(self.latest) >= _OPEN_MESSAGES + len(self.writing):
            del self.latest[next(each for each in self.latest if each not in self.writing.values())]
