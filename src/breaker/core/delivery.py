"""What an adapter hands over for one run of the hook."""

from __future__ import annotations

from breaker.lean.record import Record

TYPE_CHECKING = False
if TYPE_CHECKING:
    from breaker.core.events import Event


class Delivery(Record):
    harness: str
    session: str
    folder: str
    """Where the harness was launched, or failing that, where it is now."""
    events: list[Event]
    id: str = ""
    """Equal where a harness delivers one event to two installs of the hook."""
    agent: str = ""
    """The subagent that the reply goes to; empty for the main agent."""
    transcripts: dict[str, str] = {}
    """The files to read spending from, by agent."""
    tentative: bool = False
    """A question about a call that may never be made. Only an answer with a trip is recorded."""
    context_bytes: int = 9900
    """How much context one reply can carry whole. The rest waits for the next."""
    model_hears: bool = True
    """False where context cannot reach the model. It then waits for a delivery where it can."""
