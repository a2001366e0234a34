"""What a run is held to, and how it can end."""

from dataclasses import dataclass, field
from enum import StrEnum, auto

from breaker.errors import BreakerError
from breaker.features.heartbeat import Trip

HALTED_STATUS = 3
UNPROTECTED_STATUS = 4
CANNOT_EXECUTE, NOT_FOUND = 126, 127


@dataclass(frozen=True)
class Limits:
    max_usd: float | None = None
    stall_seconds: float | None = None
    max_seconds: float | None = None


@dataclass(frozen=True)
class Until:
    """The check that a run goes on for, in rounds."""

    command: str
    check_seconds: float
    max_rounds: int | None = None


class Outcome(StrEnum):
    PASSED = auto()
    FINISHED = auto()
    HALTED = auto()
    """A session was halted and the rest of the run went on to its end, or a signal ended the run."""
    BUDGET = auto()
    """A cap was reached, be it of dollars, tokens or rounds."""
    TIME = auto()
    STALLED = auto()
    NO_PROGRESS = "no-progress"
    UNPROTECTED = auto()


@dataclass(frozen=True)
class Stop:
    """A reason to end everything that is running."""

    outcome: Outcome
    reason: str


@dataclass(frozen=True)
class Result:
    outcome: Outcome
    status: int
    """To exit with. Below zero, the signal that the command died of."""
    reason: str


@dataclass(frozen=True)
class Check:
    status: int | None
    """None if it was ended."""
    lines: str
    """What tells why it failed, scrubbed."""
    fingerprint: str
    """Equal for results that differ only in times, ids and the order of their lines."""

    @property
    def verdict(self) -> str:
        if self.status is None:
            return "did not finish"
        if self.status in (CANNOT_EXECUTE, NOT_FOUND):
            return f"could not start (status {self.status})"
        return f"failed (status {self.status})" if self.status else "passed"


@dataclass(kw_only=True)
class Round:
    """One run of the command, and of the check after it."""

    number: int
    result: Result
    """The command's."""
    seconds: float = 0.0
    sessions: list[str] = field(default_factory=list)
    usd: float = 0.0
    incidents: list[Trip] = field(default_factory=list)
    handoff: str = ""
    """The name of the one for the next round."""
    changed: list[str] | None = None
    """The files that the agent changed; None where nobody looked."""
    check: Check | None = None


class Unprotected(BreakerError):
    """An agent must not start. The text has the cause and the remedy."""


def time_is_up(limits: Limits) -> Stop:
    minutes = (limits.max_seconds or 0) / 60
    return Stop(Outcome.TIME, f"The run has used its {minutes:,g} minute{'' if minutes == 1 else 's'}.")
