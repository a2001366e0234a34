"""What a session needs to remember in order to hand its work to a fresh context."""

from __future__ import annotations

from breaker.core.events import Event
from breaker.lean.record import Record


class Restartable(Event):
    """This session's context can be cleared without a person."""

    in_place: bool = False
    """By the reply to `Stopped`, keeping the session. Otherwise by a plugin that asks with `TurnOver`."""


class TurnOver(Event):
    """A plugin asks whether to clear the context and go on."""


class HandoffSaved(Event):
    name: str
    halt_call: int = 0
    """Set if breaker wrote it, for a halt at that call."""


class HandoffRestored(Event):
    digest: str


class Restarted(Event):
    """Auto mode is clearing the context."""

    in_place: bool = False


class Inherited(Event):
    """This session follows another's /clear. After an automatic one, the budgets carry over."""

    session: str
    restarts: int = 0
    tokens: int = 0
    usd: float = 0.0
    turn_tokens: int = 0
    turn_calls: int = 0


class Lineage(Record):
    started_at: float = 0.0
    """Or resumed."""
    process: str = ""
    ended: str = ""
    """Why the session ended, if it has."""
    predecessor: str = ""
    interrupted: bool = False
    """In this turn."""
    restartable: Restartable | None = None
    restarts: int = 0
    """Automatic ones, since a person last spoke."""
    restarting: bool = False
    handoff: HandoffSaved | None = None
    """The latest."""
    restored: str = ""
    """The digest of the handoff that was restored last."""
