"""One delivery of events to a session, as the features beside the engine see it."""

from dataclasses import dataclass
from pathlib import Path

from breaker.model.config import Config
from breaker.model.events import Event
from breaker.model.request import Request
from breaker.model.verdict import Verdict
from breaker.state.session import Session
from breaker.state.transitions import apply


@dataclass(kw_only=True)
class Context:
    project: Path
    config: Config
    request: Request
    now: float
    session: Session
    """The state after the events."""
    records: list[Event]
    """What the engine admitted and decided, on its way to the journal."""
    verdict: Verdict

    def saw(self, *kinds: type[Event]) -> bool:
        return any(isinstance(record, kinds) for record in self.records)

    def record(self, event: Event) -> None:
        event.at = self.now
        apply(self.session, event, self.config)
        self.records.append(event)
