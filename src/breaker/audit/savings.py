"""What the brake and the advice would have saved on replayed sessions."""

from collections.abc import Iterable
from dataclasses import dataclass, field
from typing import NamedTuple

from breaker.model.incidents import Scope
from breaker.spend.causes import Cause, Split
from breaker.spend.summary import summed


class Charge(NamedTuple):
    """One model request."""

    message: str
    split: Split
    halt: Scope | None
    """Of the halt that would have kept it from being made."""
    advice_usd: float
    """How much less it would have cost, had the advice to hand off been taken. Below 0 for a handoff."""


@dataclass
class Savings:
    usd_by_cause: Split = field(default_factory=dict)
    after_loop_halts: float = 0.0
    """From each halt for a loop to the person's next prompt."""
    wasted_after_loop_halts: float = 0.0
    """The part of that which went on loops and waiting."""
    past_budgets: float = 0.0
    by_advice: float = 0.0
    sessions_advised: int = 0
    _seen: set[str] = field(default_factory=set)

    @property
    def usd(self) -> float:
        return sum(self.usd_by_cause.values())

    def add(self, charges: Iterable[Charge]) -> None:
        """Those of one session."""
        advised = False
        for message, split, halt, advice_usd in charges:
            if message in self._seen:
                continue  # a fork or a resumed session begins with copies
            if message:
                self._seen.add(message)
            self.usd_by_cause = summed(self.usd_by_cause, split)
            if advice_usd and not halt:  # what the brake stops is saved only once
                self.by_advice, advised = self.by_advice + advice_usd, True
            if halt is Scope.LOOP:
                self.after_loop_halts += sum(split.values())
                self.wasted_after_loop_halts += split.get(Cause.LOOPS, 0) + split.get(Cause.WAITING, 0)
            elif halt:
                self.past_budgets += sum(split.values())
        self.sessions_advised += advised
