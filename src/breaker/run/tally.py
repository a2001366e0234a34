"""What the sessions of one round spent, were stopped for, and left behind."""

import contextlib
from dataclasses import dataclass, field
from pathlib import Path

from breaker.engine.fold import fold
from breaker.errors import BreakerError
from breaker.features.heartbeat import Beat, Trip
from breaker.harnesses import spending
from breaker.model.request import Request
from breaker.store import journal, limits


@dataclass
class Tally:
    latest: dict[str, Beat] = field(default_factory=dict)
    """By session."""
    incidents: list[Trip] = field(default_factory=list)
    edited: set[Path] = field(default_factory=set)
    own_handoff: str = ""
    """The agent's says more than the one that breaker writes at a halt."""
    halt_handoff: str = ""

    def hear(self, beat: Beat) -> None:
        self.latest[beat.session] = beat
        self.incidents += beat.incidents
        self.edited.update(map(Path, beat.edited))
        for handoff in beat.handoffs:
            if handoff.halt_call:
                self.halt_handoff = handoff.name
            else:
                self.own_handoff = handoff.name

    def spent(self) -> dict[str, float]:
        """By session, over its whole life."""
        return {session: max(beat.usd, _final_usd(beat)) for session, beat in self.latest.items()}


def _final_usd(beat: Beat) -> float:
    """A transcript can grow after the last hook, above all that of an agent that was ended."""
    with contextlib.suppress(BreakerError, OSError):
        project = Path(beat.project)
        config = limits.load(project).config
        session = journal.peek(journal.path_of(project, beat.harness, beat.session), config)
        request = Request(
            harness=beat.harness,
            session=beat.session,
            folder=beat.project,
            events=[],
            transcripts=beat.transcripts,
        )
        fold(session, spending.read_new(request, session), config)
        return session.ledger.own_usd
    return 0.0
