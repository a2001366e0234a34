"""A corpus of labelled runs, as breaker's own engine sees it. `bench.fit` fits the weights on this."""

import json
import math
import pickle
from collections.abc import Iterable
from dataclasses import dataclass, field
from pathlib import Path
from typing import NamedTuple

import breaker
from breaker.audit import cores
from breaker.detect import stalls
from breaker.engine.fold import fold
from breaker.harnesses.transcripts import Transcript
from breaker.model.config import resolve
from breaker.model.events import Attempted, Event, Finished
from breaker.model.hashes import digest
from breaker.state import weights
from breaker.state.session import Session

CONFIG = resolve({"preset": "unattended"})
COLUMNS = {
    "recent": ["recent-stuck"],
    "older": ["stuck"],
    "everyday": ["claude", "codex"],
    "benchmark": ["recent-working", "working", "solved"],
}
_LOOP_DETECTORS = ("D1", "D2", "D3", "D4")


class Moment(NamedTuple):
    """A result, and what followed it. Each pair is for the circling scale and the retrying one."""

    number: int
    reply_at: int
    signals: dict[str, float]
    is_case: tuple[bool, bool]
    deniable: tuple[list[int], list[int]]
    """The calls, attempted before the next result, that the scale would deny."""


@dataclass
class Run:
    file: str
    column: str
    family: str
    """Runs of one task or one repository are never on both sides of a split."""
    onset: int
    peers: dict[str, int | None]
    warned: float = math.inf
    braked: float = math.inf
    """The first call at which a rule or a budget does so without any weights."""
    turns: list[list[Moment]] = field(default_factory=list)
    """Of each agent. Those in which no weights could make breaker speak are left out."""


def load(folder: Path, cache: Path | None) -> list[Run]:
    """The cache holds for as long as the index and the source are the same, the weights apart."""
    sources = [path for path in Path(breaker.__file__).parent.rglob("*.py") if path.name != "weights.py"]
    key = digest(*(path.read_text() for path in [folder / "index.json", Path(__file__), *sorted(sources)]))
    if cache and (cache / key).exists():
        return pickle.loads((cache / key).read_bytes())
    jobs = [(folder, entry) for entry in json.loads((folder / "index.json").read_text())]
    runs = list(cores.map_on(cores.count(len(jobs), math.inf), _read, jobs))
    if cache:
        cache.mkdir(parents=True, exist_ok=True)
        (cache / key).write_bytes(pickle.dumps(runs))
    return runs


def _read(job: tuple[Path, dict]) -> Run:
    folder, entry = job
    return follow(entry, Transcript(folder / entry["file"]).events())


def follow(entry: dict, events: Iterable[Event]) -> Run:
    column = next(name for name, groups in COLUMNS.items() if entry["group"] in groups)
    family = entry.get("task") or entry["repo" if column == "everyday" else "file"]
    run = Run(entry["file"], column, family, entry.get("onset", 0), entry["peers"])
    # The weights in the source have seen every run, so here they must not speak.
    weights.CIRCLING = weights.RETRYING = weights.CIRCLING._replace(weights={})
    session, latest = Session(), {}
    for event in events:
        for incident in fold(session, [event], CONFIG)[0].incidents:
            if incident.detector in _LOOP_DETECTORS:
                run.warned = min(run.warned, incident.call)
            if incident.action != "warn":
                run.braked = min(run.braked, incident.call)
        if not isinstance(event, Attempted | Finished):
            continue
        history, number = session.agent(event.agent).history, event.call.number
        if event.agent not in latest or latest[event.agent][0] is not history:
            latest[event.agent] = history, []
            run.turns.append(latest[event.agent][1])
        turn = latest[event.agent][1]
        if isinstance(event, Finished) and history.steps and history.steps[-1].number == number:
            is_case = history.is_circling_case(CONFIG), history.is_retrying_case(CONFIG)
            turn.append(Moment(number, history.reply_at, event.result.outcome.signals, is_case, ([], [])))
        elif isinstance(event, Attempted) and event.deniable and turn and not event.call.exempt:
            found = stalls.asked_again(history, event), stalls.tried_again(history, event, CONFIG)
            for calls, step in zip(turn[-1].deniable, found, strict=True):
                calls += [number] if step else []
    run.turns = [turn for turn in run.turns if any(any(moment.is_case) for moment in turn)]
    return run
