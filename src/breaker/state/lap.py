"""What one stretch of work, from a prompt or a restart to the end of the turn, has come to."""

from dataclasses import dataclass, field
from enum import StrEnum, auto

from breaker.model.calls import Call, Kind, Result, Status
from breaker.model.wording import quote

_MOST = 32


class Origin(StrEnum):
    PERSON = auto()
    LAUNCH = auto()
    """The first prompt of a headless session, as from a shell loop."""
    SCHEDULE = auto()
    RESTART = auto()
    """No prompt at all: a Stop hook or a goal went on."""


@dataclass(kw_only=True)
class Lap:
    key: str = ""
    """Equal for laps that have the same prompt."""
    origin: Origin = Origin.PERSON
    usd_before: float = 0.0
    calls: int = 0
    results: list[str] = field(default_factory=list)
    changes: list[str] = field(default_factory=list)
    ending: str = ""
    """Of the last result."""
    failure: str = ""
    """Its telling line, if it was one."""

    def add(self, call: Call, result: Result) -> None:
        self.calls += 1
        if call.kind is Kind.NOTE:
            return
        self.ending = result.symptom or result.digest
        self.results = [*self.results, self.ending][-_MOST:]
        if call.change and (result.status is Status.OK or call.kind is Kind.RUN):
            self.changes = [*self.changes, call.change][-_MOST:]
        failed = bool(result.symptom) or (result.status is Status.FAILED and call.kind is not Kind.SEARCH)
        self.failure = quote(result.excerpt or call.label) if failed else ""

    def is_old_news(self, seen: list[str]) -> bool:
        """A fresh session looks around in its own way, so some of its results may be new."""
        if self.changes and not (self.failure and set(self.changes) <= set(seen)):
            return False
        return 2 * sum(result not in seen for result in self.results) <= len(self.results)
