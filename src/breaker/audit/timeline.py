"""One session's course: its prompts, its stretches of work and of waste, and what each cost."""

from bisect import bisect_left
from collections import Counter
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field, replace
from itertools import groupby
from pathlib import Path

from breaker.audit.sessions import Known
from breaker.engine.fold import fold
from breaker.harnesses.transcripts import Transcript
from breaker.model import events
from breaker.model.calls import Call, Status
from breaker.model.config import Config, Mode
from breaker.model.incidents import Action, Scope
from breaker.model.wording import quote
from breaker.spend.summary import Tally
from breaker.state.session import Session
from breaker.state.transitions import apply
from breaker.store import journal

MIN_WASTED = 3
"""Fewer wasted calls in a row are part of any work."""
_SAME_PROMPT_SECONDS = 5


@dataclass(kw_only=True)
class Stretch:
    """Calls in a row. They are numbered across all agents, in the order of their attempts."""

    at: float
    until: float
    first: int
    last: int
    wasted: bool
    kinds: dict[str, int]
    commonest: str
    """The call that it has most often."""
    trips: list[events.Incident]
    tripped: list[int]
    """The calls that have those incidents."""
    usd: float = 0.0


@dataclass(kw_only=True)
class Timeline:
    entries: list[Stretch | events.Event]
    """Stretches, and between them human prompts, compactions, resets and incidents that belong to no call."""
    calls: int
    wasted_calls: int

    @property
    def stretches(self) -> list[Stretch]:
        return [entry for entry in self.entries if isinstance(entry, Stretch)]

    @property
    def final_halt(self) -> events.Incident | None:
        """The halt that the session ended on, with no prompt or reset after it."""
        for entry in reversed(self.entries):
            if isinstance(entry, events.Prompted | events.Reset):
                break
            for incident in entry.trips[::-1] if isinstance(entry, Stretch) else [entry]:
                if isinstance(incident, events.Incident) and incident.action == Action.HALT:
                    return incident
        return None


@dataclass(kw_only=True)
class _Attempt:
    at: float
    call: Call
    position: int = 0
    wasted: bool | None = None
    """None while it has no result."""
    incidents: list[events.Incident] = field(default_factory=list)


def read_timeline(known: Known, config: Config) -> Timeline:
    """From the journal, or else by running the detectors over the transcript."""
    tally = Tally({each for copied in known.transcripts.values() for each in copied})
    records = _journalled(known.journal, known, config) if known.journal else _replayed(known, config)
    course = _course(record for record in records if tally.add(record))
    attempts = [item for item in course if isinstance(item, _Attempt)]
    for position, attempt in enumerate(attempts, 1):
        attempt.position = position
    entries: list[Stretch | events.Event] = []
    pending: list[_Attempt] = []
    for item in course:
        if isinstance(item, _Attempt):
            pending.append(item)
        else:
            entries += [*_stretches(pending), item]
            pending = []
    entries += _stretches(pending)
    found = Timeline(entries=entries, calls=len(attempts), wasted_calls=sum(bool(a.wasted) for a in attempts))
    if stretches := found.stretches:
        # A message comes before the calls that it makes.
        ends = [stretch.until for stretch in stretches]
        for spent, usd in tally.priced(config.prices):
            stretches[min(bisect_left(ends, spent.at), len(ends) - 1)].usd += usd or 0
    return found


def _journalled(path: Path, known: Known, config: Config) -> Iterator[events.Event]:
    """A journal holds no text, so commands and prompts come from the transcript, where there is one."""
    labels: dict[str, str] = {}
    prompts: list[events.Prompted] = []
    for event in _transcribed(known):
        if isinstance(event, events.Attempted):
            labels[event.call.key] = event.call.label
        elif isinstance(event, events.Prompted) and event.human:
            prompts.append(event)
    session = Session()
    for record in journal.read(path):
        apply(session, record, config)  # this gives each result its outcome
        if isinstance(record, events.Attempted):
            record.call.label = labels.get(record.call.key, "")
        elif isinstance(record, events.Prompted) and prompts:
            nearest = min(prompts, key=lambda prompt: abs(prompt.at - record.at))
            record.text = nearest.text if abs(nearest.at - record.at) < _SAME_PROMPT_SECONDS else ""
        yield record


def _replayed(known: Known, config: Config) -> Iterator[events.Event]:
    # Nothing was stopped, so the detectors only watch.
    session, watching = Session(), replace(config, mode=Mode.WARN, paused=False)
    for event in _transcribed(known):
        yield from fold(session, [event], watching)[1]


def _transcribed(known: Known) -> Iterator[events.Event]:
    for path in known.transcripts:
        yield from Transcript(path).events()


def _course(records: Iterable[events.Event]) -> list[_Attempt | events.Event]:
    course: list[_Attempt | events.Event] = []
    numbered: dict[tuple[str, int], _Attempt] = {}
    halted: set[str] = set()
    for record in records:
        if isinstance(record, events.Incident) and record.action == Action.HALT:
            halted.add(record.agent)
        elif isinstance(record, events.Reset) or (isinstance(record, events.Prompted) and record.human):
            halted.clear()
        match record:
            # A result that outlives its turn comes with a second, inferred attempt.
            case events.Attempted() if record.deniable or (record.agent, record.call.number) not in numbered:
                # A halt that still holds denies a call with no new incident.
                new = _Attempt(at=record.at, call=record.call, wasted=record.agent in halted or None)
                numbered[record.agent, record.call.number] = new
                course.append(new)
            case events.Finished() if attempt := numbered.get((record.agent, record.call.number)):
                outcome = record.result.outcome
                attempt.wasted = outcome.wasted if outcome else record.result.status == Status.DENIED
            case events.Incident() if attempt := numbered.get((record.agent, record.call)):
                attempt.incidents.append(record)
                # Some harnesses report no result for a call that is denied, or that fails.
                for number in (*record.calls, record.call) if record.scope == Scope.LOOP else ():
                    if (evidence := numbered.get((record.agent, number))) and evidence.wasted is None:
                        evidence.wasted = True
            case events.Prompted(human=True):
                course.append(replace(record, text=quote(record.text, 200)))
            case events.Incident() | events.Reset() | events.Compacted(agent=""):
                course.append(record)
    # A reader holds a subagent's last reply back until the end of the file.
    return sorted(course, key=lambda item: item.at)


def _stretches(attempts: list[_Attempt]) -> Iterator[Stretch]:
    runs = [list(run) for _, run in groupby(attempts, key=lambda attempt: bool(attempt.wasted))]
    for wasted, group in groupby(runs, key=_is_waste):
        calls = [attempt for run in group for attempt in run]
        names = Counter(_name(attempt.call) for attempt in calls) if wasted else Counter([""])
        yield Stretch(
            at=calls[0].at,
            until=calls[-1].at,
            first=calls[0].position,
            last=calls[-1].position,
            wasted=wasted,
            kinds=dict(Counter(attempt.call.kind for attempt in calls).most_common()),
            commonest=quote(names.most_common(1)[0][0]),
            trips=[incident for attempt in calls for incident in attempt.incidents],
            tripped=[attempt.position for attempt in calls if attempt.incidents],
        )


def _is_waste(run: list[_Attempt]) -> bool:
    return bool(run[0].wasted) and (len(run) >= MIN_WASTED or any(attempt.incidents for attempt in run))


def _name(call: Call) -> str:
    return call.label or " ".join([call.tool, *call.paths[:1]])
