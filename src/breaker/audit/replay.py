"""Running past transcripts through the hook's engine. Nothing is written."""

import os
from collections.abc import Callable, Iterable
from dataclasses import dataclass, field, replace
from pathlib import Path

from breaker.engine.fold import fold
from breaker.errors import BreakerError
from breaker.harnesses.reader import forget_oldest
from breaker.harnesses.transcripts import NotATranscript, Transcript, usual_files
from breaker.model import events
from breaker.model.config import Config, resolve
from breaker.model.wording import quote
from breaker.spend.ledger import Ledger
from breaker.state.session import Session
from breaker.store import config as config_store

_LABELS_KEPT = 512
_LABEL_CHARS = 8000
_EVENTS_PER_REPORT = 1000


@dataclass
class Replayed:
    """An incident, and what the agent went on to spend before the next human prompt."""

    trip: events.Incident
    evidence: dict[int, str]
    """The calls that led to it and the one that set it off, scrubbed, by number."""
    calls_after: int = 0
    usd_after: float = 0.0


@dataclass
class Replay:
    path: str
    harness: str
    session: str
    ledger: Ledger
    calls: int = 0
    broken_lines: int = 0
    trips: list[Replayed] = field(default_factory=list)

    @property
    def usd(self) -> float | None:
        return self.ledger.usd or None


def settings(project: Path, preset: str | None, *, strict: bool) -> Config:
    """The project's config. A preset that is asked for brings its mode, and yields to set thresholds."""
    asked: dict[str, object] = {"preset": preset, "mode": resolve({"preset": preset}).mode} if preset else {}
    return config_store.load(project, asked | ({"strict": True} if strict else {}))


def files_to_replay(paths: list[str], project: Path) -> list[str]:
    if not paths:
        return list(map(str, usual_files(project)))
    return [file for path in paths for file in (_transcripts_in(path) if Path(path).is_dir() else [path])]


def _transcripts_in(folder: str) -> list[str]:
    """The files below a folder, without those of subagents whose session is there too."""
    files = sorted(
        os.path.join(parent, name)
        for parent, _, names in os.walk(folder)
        for name in names
        if name.endswith(".jsonl")
    )
    if not files:
        raise BreakerError(f"{folder} holds no .jsonl file. Give a transcript, or a folder of them.")
    parts: set[str] = set()
    for path in files:
        try:
            parts.update(map(os.path.abspath, Transcript(path).subagent_files().values()))
        except (NotATranscript, OSError):
            continue  # reported when its turn comes
    return [path for path in files if os.path.abspath(path) not in parts]


def replay(path: str, config: Config, progress: Callable[[int], None] = lambda _: None) -> Replay:
    """One session with its subagents. `progress` gets the bytes read. Raises NotATranscript or OSError."""
    transcript, session = Transcript(path), Session()
    found = Replay(path, transcript.harness, transcript.opened.session, session.ledger)
    labels: dict[tuple[str, int], str] = {}
    this_turn: list[Replayed] = []
    for count, event in enumerate(transcript.events()):
        if count % _EVENTS_PER_REPORT == 0:
            progress(transcript.bytes_read)
        if isinstance(event, events.Prompted) and event.human:
            _settle(this_turn, session)
            this_turn = []
        if isinstance(event, events.Attempted | events.Finished):
            labels[event.agent, event.call.number] = event.call.label[:_LABEL_CHARS]
            forget_oldest(labels, _LABELS_KEPT)
        for incident in fold(session, [event], config)[0].incidents:
            own = {number: label for (agent, number), label in labels.items() if agent == incident.agent}
            if not isinstance(event, events.Attempted | events.Finished):
                incident.call = max(own, default=0)
            known = (number for number in (*incident.calls, incident.call) if number in own)
            evidence = {number: quote(own[number], 200) for number in known}
            this_turn.append(Replayed(incident, evidence, -session.calls, -session.ledger.usd))
            found.trips.append(this_turn[-1])
    _settle(this_turn, session)
    found.ledger = replace(session.ledger, latest={}, writing={}, turn_output={})  # only the totals are kept
    found.calls, found.broken_lines = transcript.calls, transcript.broken
    return found


def _settle(incidents: Iterable[Replayed], session: Session) -> None:
    """Each began at minus the totals of its own time."""
    for each in incidents:
        each.calls_after += session.calls
        each.usd_after += session.ledger.usd
