"""Known sessions' dollars by cause. That takes each call's result, which a list does not read."""

from collections.abc import Iterator
from dataclasses import dataclass, field, replace
from pathlib import Path

from breaker.audit import cores
from breaker.audit.cache import Cache, FileStamp
from breaker.audit.projects import Projects
from breaker.audit.sessions import Known
from breaker.audit.transcribed import Progress
from breaker.engine.fold import fold
from breaker.errors import BreakerError
from breaker.harnesses.transcripts import Transcript
from breaker.model.config import Config, Prices
from breaker.spend.causes import CauseTally, Split, added, fitted
from breaker.state.session import Session
from breaker.store import summaries


@dataclass(kw_only=True)
class _Job:
    """All that a split depends on."""

    transcripts: dict[str, list[str]] = field(default_factory=dict)
    """By path, the messages that are copies."""
    journal: str = ""
    stamps: list[FileStamp] = field(default_factory=list)
    usd: float = 0.0
    """It stands in for the stamps of the subagents' files."""
    prices: Prices = field(default_factory=dict)
    ignore: list[str] = field(default_factory=list)

    @property
    def key(self) -> str:
        return next(iter(self.transcripts), self.journal)


@dataclass(kw_only=True)
class _Done:
    job: _Job
    split: dict[str, float] = field(default_factory=dict)


def of_sessions(sessions: list[Known], project: Path, progress: Progress, *, scope: str = "") -> list[Split]:
    """For each session, parts that add up to its dollars. Each `scope` has a cache of its own."""
    projects, cache = Projects(project), Cache(f"causes of {scope}")
    jobs = [_job(known, projects.config(known.summary.folder)) for known in sessions]
    found: dict[str, Split] = {}
    for job in jobs:
        if (earlier := cache.get(job.key, _Done)) and earlier.job == job:
            found[job.key] = earlier.split
    for done in _run_all([job for job in jobs if job.key and job.key not in found], progress):
        found[done.job.key] = done.split
        cache.put(done.job.key, done)
    cache.save()
    return [
        fitted(added([known.summary.usd_by_cause, found.get(job.key, {})]), known.summary.total.usd or 0)
        for known, job in zip(sessions, jobs, strict=True)
    ]


def _job(known: Known, config: Config) -> _Job:
    """From the files that gave the session its dollars."""
    if not (usd := known.summary.total.usd):
        return _Job()
    job = _Job(usd=usd, prices=config.prices, ignore=list(config.ignore))
    if known.priced_from_transcripts:
        job.transcripts = known.transcripts
    elif known.journal:
        job.journal = str(known.journal)
    job.stamps = [
        FileStamp.of(path) for path in map(Path, job.transcripts or [job.journal]) if path.is_file()
    ]
    return job


def _run_all(jobs: list[_Job], progress: Progress) -> Iterator[_Done]:
    workers = cores.count(len(jobs), sum(stamp.size for job in jobs for stamp in job.stamps))
    for number, done in enumerate(cores.map_on(workers, _run, jobs), 1):
        progress(number, len(jobs))
        yield done


def _run(job: _Job) -> _Done:
    try:
        if job.journal:
            return _Done(job=job, split=summaries.of_journal(Path(job.journal), job.prices).usd_by_cause)
        # Paused, the engine gives each result its outcome and runs no detector.
        config = replace(Config(), prices=job.prices, ignore=job.ignore, paused=True)
        session, tally = Session(), CauseTally({each for ids in job.transcripts.values() for each in ids})
        for path in job.transcripts:
            for event in Transcript(path).events():
                for record in fold(session, [event], config)[1]:
                    tally.add(record)
        return _Done(job=job, split=tally.split(job.prices))
    except BreakerError, OSError:
        return _Done(job=replace(job, stamps=[]))  # deleted meanwhile
