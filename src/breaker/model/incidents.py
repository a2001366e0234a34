"""The words in which breaker says what it found and what it did."""

from dataclasses import dataclass
from enum import StrEnum, auto


class Detector(StrEnum):
    """Users know them by their codes."""

    REPEAT = "D1"
    REPEATED_FAILURE = "D2"
    NO_PROGRESS = "D3"
    RUNAWAY_TURN = "D4"
    BUDGET = "D5"
    THINKING = "D6"
    LOOSENING = "D7"

    @property
    def label(self) -> str:
        return self.name.lower().replace("_", " ")


NAMES: dict[str, str] = {detector: detector.label for detector in Detector}


class Action(StrEnum):
    """From the mildest to the strongest."""

    PASS = auto()
    WARN = auto()
    DENY = auto()
    HALT = auto()


class Scope(StrEnum):
    """What has to change for an incident to be over."""

    LOOP = auto()
    TURN = auto()
    SESSION = auto()
    RUN = auto()
    """All the sessions of one `breaker run`."""
    DAY = auto()
    """All the user's sessions of the last 24 hours."""
    PLAN = auto()
    """The use of a subscription."""
    RESTARTS = auto()
    """The same prompt, again and again."""

    @property
    def is_budget(self) -> bool:
        return self not in (Scope.LOOP, Scope.RESTARTS)

    @property
    def outlasts_prompt(self) -> bool:
        return self in (Scope.SESSION, Scope.RUN, Scope.DAY)


@dataclass(frozen=True)
class Trouble:
    """Equal for as long as the same trouble lasts. The agent is warned of each once."""

    subject: str
    """Such as a call's key, or a budget."""
    last_progress: int | None = None
    """For a loop: the last call before it that brought something."""
