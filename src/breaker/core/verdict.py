"""What a detector finds, and what breaker answers."""

from __future__ import annotations

from breaker.lean.record import Record

TYPE_CHECKING = False
if TYPE_CHECKING:
    from breaker.core.events import Trip

ACTIONS = ("pass", "warn", "deny", "halt")


class Finding(Record):
    """A detector's report. The circuit turns it into a warning, a denial or a halt."""

    episode: str
    """Equal for as long as the same trouble lasts; warnings come once per episode."""
    fact: str
    """The evidence, as a sentence. Text from the agent enters it only through `wording.quote`."""
    advice: str = ""
    """What to try instead. The model reads it, so it never says how to switch breaker off."""
    calls: list[int] = []
    excerpt: str = ""
    advisory: bool = False
    """Only ever a warning, in both modes."""
    scope: str = "loop"
    """loop, turn or session; see `Trip.scope`."""


class Verdict(Record):
    """The answer to one delivery of events. It never grants anything."""

    action: str = "pass"
    """The strongest of `ACTIONS` that applies."""
    reason: str = ""
    """Why. The model reads that of a denial or a halt; a warning reaches it through `context`."""
    context: list[str] = []
    """Notes for the model."""
    notices: list[str] = []
    """Lines for the person alone."""
    alert: str = ""
    """The text of a terminal notification."""
    restart: str = ""
    """At the end of a turn: clear the context and go on from this prompt."""
    trips: list[Trip] = []

    def escalate(self, action: str, reason: str) -> None:
        if ACTIONS.index(action) > ACTIONS.index(self.action):
            self.action, self.reason = action, reason
