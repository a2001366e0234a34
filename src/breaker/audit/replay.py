"""Running past transcripts through the hook's engine. Nothing is written."""

import io
import os
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass, field, replace
from functools import partial
from itertools import accumulate
from pathlib import Path

from breaker.audit import advice, cores, places
from breaker.audit.savings import Charge
from breaker.engine.fold import fold
from breaker.errors import BreakerError
from breaker.harnesses.reader import forget_oldest
from breaker.harnesses.transcripts import NotATranscript, Transcript, usual_files
from breaker.model import events
from breaker.model.config import Config, resolve
from breaker.model.incidents import Scope
from breaker.model.wording import quote
from breaker.spend.causes import CauseTally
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
    folder: str = ""
    started: float = 0.0
    calls: int = 0
    broken_lines: int = 0
    trips: list[Replayed] = field(default_factory=list)
    charges: list[Charge] = field(default_factory=list)
    """Only where they were asked for."""

    @property
    def usd(self) -> float | None:
        return self.ledger.usd or None


def settings(project: Path, preset: str | None, *, strict: bool) -> Config:
    """The project's config. A preset that is asked for brings its mode, and yields to set thresholds."""
    asked: dict[str, object] = {"preset": preset, "mode": resolve({"preset": preset}).mode} if preset else {}
    return config_store.load(project, asked | ({"strict": True} if strict else {}))


def files_to_replay(paths: list[str], project: Path | None) -> list[str]:
    """Without paths, the project's transcripts, or with no project all of the user's."""
    if not paths:
        folders = places.checkouts(project) if project else [None]
        return [str(file) for folder in folders for file in usual_files(folder)]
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
        except NotATranscript, OSError:
            continue  # reported when its turn comes
    return [path for path in files if os.path.abspath(path) not in parts]


def replay_all(
    files: list[str], config: Config, progress: Callable[[float], None], *, charges: bool = False
) -> Iterator[Replay | str]:
    """For each file in order, its replay or why there is none. `progress` gets the share that is done."""
    sizes = [os.path.getsize(path) if os.path.isfile(path) else 0 for path in files]
    total, done = sum(sizes) or 1, 0
    workers = cores.count(len(files), total)
    work = partial(_try, config=config, charges=charges)
    if workers < 2:  # one file can be long, and in this process it can tell how far it is
        work = partial(work, progress=lambda read: progress(min((done + read) / total, 1)))
    for outcome, done in zip(cores.map_on(workers, work, files), accumulate(sizes), strict=True):
        progress(done / total)
        yield outcome


def _try(
    path: str, config: Config, charges: bool, progress: Callable[[int], None] = lambda _: None
) -> Replay | str:
    try:
        return replay(path, config, progress, charges=charges)
    except NotATranscript as error:
        return str(error)
    except io.UnsupportedOperation:
        return f"{path} is a pipe, and a transcript is read more than once. Save it to a file."
    except OSError as error:
        return f"Cannot read {error.filename or path}: {error.strerror}. Check the path."


def replay(
    path: str, config: Config, progress: Callable[[int], None] = lambda _: None, *, charges: bool = False
) -> Replay:
    """One session with its subagents. `progress` gets the bytes read. Raises NotATranscript or OSError."""
    transcript, session = Transcript(path), Session()
    opened, bill = transcript.opened, _Bill()
    found = Replay(path, opened.harness, opened.session, session.ledger, opened.folder, opened.at)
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
        verdict, records = fold(session, [event], config)
        if charges:
            bill.add(records, session)
        for incident in verdict.incidents:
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
    found.charges = bill.charges(config)
    return found


class _Bill:
    """Each request's dollars by cause, the halt that held when it was made, and what advice would save."""

    def __init__(self) -> None:
        self._tally = CauseTally()
        self._steps: advice.Steps = []
        self._halts: dict[tuple[str, float], Scope | None] = {}

    def add(self, records: list[events.Event], session: Session) -> None:
        for record in records:
            self._tally.add(record)
            if isinstance(record, events.Spent | events.Prompted):
                self._steps.append(record)
            if isinstance(record, events.Spent):
                agent = session.agents.get(record.agent)
                halt = session.halt or (agent.halt if agent else None)
                self._halts.setdefault((record.message, record.at), halt.scope if halt else None)

    def charges(self, config: Config) -> list[Charge]:
        saved = advice.simulate(advice.steps_of(self._steps), config).saved
        return [
            Charge(
                spent.message,
                split,
                self._halts[spent.message, spent.at],
                saved.pop(spent.message or spent.at, 0),
            )
            for spent, split in self._tally.splits(config.prices)
        ]


def _settle(incidents: Iterable[Replayed], session: Session) -> None:
    """Each began at minus the totals of its own time."""
    for each in incidents:
        each.calls_after += session.calls
        each.usd_after += session.ledger.usd
