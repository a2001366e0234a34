"""What a session needs to remember in order to hand its work to a fresh context."""

from dataclasses import dataclass

from breaker.model.events import HandoffSaved, Restartable


@dataclass(kw_only=True)
class RestartState:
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
