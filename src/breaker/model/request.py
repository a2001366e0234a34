"""What an adapter hands over for one run of the hook."""

from dataclasses import dataclass, field

from breaker.model.events import Event


@dataclass(kw_only=True)
class Request:
    harness: str
    session: str
    folder: str
    """Where the harness was launched, or failing that, where it is now."""
    events: list[Event]
    id: str = ""
    """Equal where a harness delivers one event to two installs of the hook."""
    agent: str = ""
    """The subagent that the reply goes to; empty for the main agent."""
    transcripts: dict[str, str] = field(default_factory=dict)
    """The files to read spending from, by agent."""
    tentative: bool = False
    """A question about a call that may never be made. Only an answer with an incident is recorded."""
    context_bytes: int = 9900
    """How much context one reply can carry whole. The rest waits for the next."""
    model_hears: bool = True
    """False where context cannot reach the model. It then waits for a request where it can."""
    heard: bool = True
    """False where nobody reads the reply, as in the background."""
    from_hook: bool = False
    headless: bool = False
    """The harness says that no person is at it."""
