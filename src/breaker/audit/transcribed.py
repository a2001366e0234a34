"""The summaries of many transcripts: cached, read on several cores, with each message counted once."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass, field, replace
from pathlib import Path

from breaker import harnesses
from breaker.audit import cores
from breaker.audit.cache import Cache, FileStamp
from breaker.audit.projects import Projects
from breaker.audit.skimming import Skimmed, skim
from breaker.model.config import Config, Prices

Progress = Callable[[int, int], None]
"""Takes the number of files read so far, and of those to read."""


@dataclass(kw_only=True)
class Job:
    """All that a transcript's summary depends on."""

    path: str
    files: list[FileStamp]
    prices: Prices
    keep_goal: bool
    copied: list[str] = field(default_factory=list)
    """The ids of the messages to leave out."""


@dataclass(kw_only=True)
class Transcribed:
    job: Job
    skimmed: Skimmed


def read_all(
    project: Path | None, projects: Projects, cache: Cache, progress: Progress, since: float = 0
) -> list[Transcribed]:
    """The transcripts of a project, or of all, that were written `since`; the oldest first."""
    found: dict[str, Transcribed] = {}

    def read(jobs: list[Job]) -> None:
        for done, transcribed in enumerate(_run_all(jobs), 1):
            found[transcribed.job.path] = transcribed
            cache.put(transcribed.job.path, transcribed)
            progress(done, len(jobs))

    # A transcript's folder and copies show only once it is read, so a first guess may need a second read.
    changed = []
    for path, files in _stamped_files(project, since):
        earlier = cache.get(path, Transcribed)
        if earlier and earlier.job.files == files:
            found[path] = earlier
        elif earlier:
            changed.append(replace(earlier.job, files=files))
        else:
            changed.append(_job(path, files, projects.config(""), []))
    read(changed)
    paths = sorted(found, key=lambda path: (found[path].skimmed.first_at, found[path].skimmed.last_at, path))
    read(list(_corrected([found[path] for path in paths], projects)))
    return [found[path] for path in paths if found[path].skimmed.summary.session]


def _stamped_files(project: Path | None, since: float) -> Iterator[tuple[str, list[FileStamp]]]:
    """Each main transcript, with the stamps of all files of its session."""
    for name in harnesses.having("history"):
        subagent_files = harnesses.transcript(name).subagent_files
        for path in harnesses.history(name).usual_files(project):
            try:
                if path.is_file() and not (since and path.stat().st_mtime < since):
                    yield str(path), [FileStamp.of(file) for file in (path, *subagent_files(path).values())]
            except OSError:
                continue  # deleted meanwhile


def _corrected(oldest_first: list[Transcribed], projects: Projects) -> Iterator[Job]:
    """A fork or a resumed session begins with copies. They belong to the transcript that had them first."""
    seen: set[str] = set()
    for each in oldest_first:
        copied = sorted(seen.intersection(each.skimmed.messages))
        seen.update(each.skimmed.messages)
        job = _job(each.job.path, each.job.files, projects.config(each.skimmed.summary.folder), copied)
        if job != each.job:
            yield job


def _job(path: str, files: list[FileStamp], config: Config, copied: list[str]) -> Job:
    return Job(path=path, files=files, prices=config.prices, keep_goal=config.anchor_enabled, copied=copied)


def _run(job: Job) -> Transcribed:
    return Transcribed(job=job, skimmed=skim(job.path, job.copied, job.prices, job.keep_goal))


def _run_all(jobs: list[Job]) -> Iterator[Transcribed]:
    workers = cores.count(len(jobs), sum(file.size for job in jobs for file in job.files))
    return cores.map_on(workers, _run, jobs)
