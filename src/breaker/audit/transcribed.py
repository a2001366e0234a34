"""The summaries of many transcripts: cached, read on several cores, with each message counted once."""

import os
from collections.abc import Callable, Iterator
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

from breaker import harnesses
from breaker.audit.cache import Cache, file_stamp
from breaker.audit.projects import Projects
from breaker.audit.skimming import Skimmed, skim
from breaker.harnesses.transcripts import READABLE, recorded_folder

Progress = Callable[[int, int], None]
"""Takes the number of files read so far, and of those to read."""

_PARALLEL_BYTES = 1 << 24
_MAX_WORKERS = 4


@dataclass(kw_only=True)
class CachedTranscript:
    skimmed: Skimmed
    copied: str = ""
    """The hashes of the messages that were left out."""


@dataclass(kw_only=True)
class _Source:
    files: str
    """Their stamp."""
    folder: str
    copied: str


def read_all(
    project: Path | None, projects: Projects, cache: Cache, progress: Progress
) -> dict[str, CachedTranscript]:
    """By path, oldest first: the transcripts of a project, or of all."""
    sources = dict(_sources(project, cache))
    found = _read(sources, projects, cache, progress)
    # A fork or a resumed session begins with copies. They belong to the transcript that had them first.
    paths = sorted(found, key=lambda path: (found[path].skimmed.span, path))
    seen: set[str] = set()
    again = {}
    for path in paths:
        messages = found[path].skimmed.messages.split()
        copied = " ".join(sorted(seen.intersection(messages)))
        seen.update(messages)
        if copied != found[path].copied:
            again[path] = replace(sources[path], copied=copied)
    found |= _read(again, projects, cache, progress)
    return {path: found[path] for path in paths if found[path].skimmed.summary.session}


def _sources(project: Path | None, cache: Cache) -> Iterator[tuple[str, _Source]]:
    for name in READABLE:
        format = harnesses.part(name, "transcript")
        for path in format.usual_files(project):
            try:
                if not path.is_file():
                    continue
                files = file_stamp(path, *format.subagent_files(path).values())
            except OSError:
                continue  # deleted meanwhile
            earlier = cache.earlier(str(path), CachedTranscript)
            folder = (earlier and earlier.skimmed.summary.folder) or recorded_folder(path)
            yield str(path), _Source(files=files, folder=folder, copied=earlier.copied if earlier else "")


def _read(
    sources: dict[str, _Source], projects: Projects, cache: Cache, progress: Progress
) -> dict[str, CachedTranscript]:
    found, jobs, stamps = {}, [], {}
    for path, source in sources.items():
        config = projects.config(source.folder)
        stamps[path] = f"{source.files} {config.anchor_enabled} {config.prices}"
        if (cached := cache.get(path, stamps[path], CachedTranscript)) and cached.copied == source.copied:
            found[path] = cached
        else:
            jobs.append((path, source.copied, config.prices, config.anchor_enabled))
    for done, ((path, copied, *_), skimmed) in enumerate(zip(jobs, _skim_all(jobs), strict=True), 1):
        found[path] = CachedTranscript(skimmed=skimmed, copied=copied)
        cache.put(path, stamps[path], found[path])
        progress(done, len(jobs))
    return found


def _skim_all(jobs: list[Any]) -> Iterator[Skimmed]:
    workers = min(os.cpu_count() or 1, _MAX_WORKERS, len(jobs))
    if (
        workers > 1
        and sum(os.path.getsize(path) for path, *_ in jobs if os.path.exists(path)) > _PARALLEL_BYTES
    ):
        from concurrent.futures import ProcessPoolExecutor

        try:
            pool = ProcessPoolExecutor(workers)
        except (OSError, NotImplementedError):
            pass  # a sandbox without semaphores
        else:
            try:
                yield from pool.map(skim, *zip(*jobs, strict=True), chunksize=4)
            finally:
                pool.shutdown(cancel_futures=True)
            return
    yield from (skim(*job) for job in jobs)
