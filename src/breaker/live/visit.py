"""One delivery of events to a session, as the features beside the engine see it."""

from __future__ import annotations

from breaker.core.transitions import apply
from breaker.lean.record import Record

TYPE_CHECKING = False
if TYPE_CHECKING:
    from breaker.core.config import Config
    from breaker.core.delivery import Delivery
    from breaker.core.events import Event
    from breaker.core.state import Session
    from breaker.core.verdict import Verdict


class Visit(Record):
    project: str
    config: Config
    delivery: Delivery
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
