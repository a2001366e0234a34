"""What a run is held to, and how it can end."""

from dataclasses import dataclass
from enum import StrEnum, auto

from breaker.errors import BreakerError

HALTED_STATUS = 3
UNPROTECTED_STATUS = 4


@dataclass(frozen=True)
class Limits:
    max_usd: float | None = None
    stall_seconds: float | None = None


class Outcome(StrEnum):
    FINISHED = auto()
    HALTED = auto()
    """A session was halted, and the rest of the run went on to its end."""
    BUDGET = auto()
    STALLED = auto()
    UNPROTECTED = auto()


@dataclass(frozen=True)
class Stop:
    """A reason to end the whole run."""

    outcome: Outcome
    reason: str


@dataclass(frozen=True)
class Result:
    outcome: Outcome
    status: int
    """To exit with. Below zero, the signal that the command died of."""


class Unprotected(BreakerError):
    """An agent must not start. The text has the cause and the remedy."""
