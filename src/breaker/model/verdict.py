"""What a detector finds, and what breaker answers."""

from dataclasses import dataclass, field

from breaker.model.events import Incident
from breaker.model.incidents import Action, Scope, Trouble


@dataclass(kw_only=True)
class Finding:
    """A detector's report. The circuit turns it into a warning, a denial or a halt."""

    trouble: Trouble
    fact: str
    """The evidence, as a sentence. Text from the agent enters it only through `wording.quote`."""
    advice: str = ""
    """What to try instead. The model reads it, so it never says how to switch breaker off."""
    calls: list[int] = field(default_factory=list)
    excerpt: str = ""
    advisory: bool = False
    """Only ever a warning, in both modes."""
    scope: Scope = Scope.LOOP
    last_word: bool = False
    """The agent gets one request in which to hand off, before the halt."""


@dataclass(kw_only=True)
class Verdict:
    """The answer to one request. It never grants anything."""

    action: Action = Action.PASS
    """The strongest that applies."""
    reason: str = ""
    """Why. The model reads that of a denial or a halt; a warning reaches it through `context`."""
    context: list[str] = field(default_factory=list)
    """Notes for the model."""
    notices: list[str] = field(default_factory=list)
    """Lines for the person alone."""
    alert: str = ""
    """The text of a terminal notification."""
    restart: str = ""
    """At the end of a turn: clear the context and go on from this prompt."""
    incidents: list[Incident] = field(default_factory=list)

    restarted: bool = False
    """The turn is ending, and not for the first time since its prompt."""
    halt: Incident | None = None
    """The halt that applies, be it new or an earlier one that still holds."""

    @property
    def stops_call(self) -> bool:
        return self.action in (Action.DENY, Action.HALT)

    def escalate(self, action: Action, reason: str) -> None:
        if list(Action).index(action) > list(Action).index(self.action):
            self.action, self.reason = action, reason
