"""One delivery of events to a session, as the features beside the engine see it."""

from __future__ import annotations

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
