"""A running sum of the signals, by their weights, in which each call counts for less than the next."""

from dataclasses import dataclass
from typing import NamedTuple

from breaker.model.calls import Signals


class Scale(NamedTuple):
    """What `scripts/fit_weights.py` finds for one kind of trouble."""

    weights: dict[str, float]
    decay: float
    warn: float
    brake: float

    def weigh(self, signals: Signals) -> float:
        return sum([self.weights.get(name, 0) * value for name, value in signals.items()])


@dataclass(kw_only=True)
class Evidence:
    level: float = 0.0
    warned_at: int = 0
    """The call that brought a warning, until the level has fallen to half of what that takes."""
    unheeded: bool = False
    """A call that was sent with that warning in view has been stale too."""

    def add(self, scale: Scale, signals: Signals, number: int, reply_at: int, *, is_case: bool) -> None:
        """`is_case`: this call is stale, and enough others are for a message to point at."""
        self.level = round(self.level * scale.decay + scale.weigh(signals), 2)
        if self.level < scale.warn / 2:
            self.warned_at, self.unheeded = 0, False
        elif is_case and self.warned_at:
            self.unheeded |= reply_at > self.warned_at
        elif is_case and self.level >= scale.warn:
            self.warned_at = number

    def is_enough(self, scale: Scale) -> bool:
        """For a denial: the level is high, and the warning has gone unheeded."""
        return self.unheeded and self.level >= scale.brake
