"""A session's append-only journal."""

import heapq
import os
import sys
from collections.abc import Callable, Iterable, Iterator
from io import FileIO
from pathlib import Path

from breaker.errors import BreakerError
from breaker.model.config import Config
from breaker.model.events import KINDS, Event, Lifted, Opened, Reset
from breaker.model.records import decode_all
from breaker.store import files, format1
from breaker.store.paths import file_name, state_folder
lazy from breaker.state.session import Session
lazy from breaker.state.transitions import apply
lazy from breaker.store import checkpoints
lazy from breaker.store.checkpoints import Checkpoint

FORMAT = 2
FOLDER = "sessions"
SUFFIX = ".jsonl"


def name_of(harness: str, session: str) -> str:
    return f"{harness}.{file_name(session)}"


def path_of(project: Path, harness: str, session: str) -> Path:
    return files.locate(project, FOLDER) / (name_of(harness, session) + SUFFIX)


def has_begun(project: Path, harness: str, session: str) -> bool:
    name = name_of(harness, session)
    return (
        checkpoints.path_of(project, name).exists()
        or (state_folder(project) / FOLDER / (name + SUFFIX)).exists()
    )


def paths(project: Path, most: int = sys.maxsize, named: Callable[[str], bool] = bool) -> list[Path]:
    """The project's journals whose file names pass `named`, the one written last first."""
    if not (folder := files.locate(project, FOLDER)).is_dir():
        return []
    with os.scandir(folder) as entries:
        wanted = (each for each in entries if each.name.endswith(SUFFIX) and named(each.name))
        plain = (each for each in wanted if each.is_file(follow_symlinks=False))
        latest = heapq.nlargest(most, plain, key=lambda each: each.stat(follow_symlinks=False).st_mtime_ns)
    return [folder / each.name for each in latest]


def read(path: Path, start: int = 0) -> Iterator[Event]:
    """A journal's records. The first is `Opened`."""
    with files.open_file(path, os.O_RDONLY) as file:
        yield from _records(file, start)


def decode(lines: Iterable[bytes]) -> Iterator[Event]:
    return decode_all(lines, *KINDS, upgrade=format1.event)


def peek(path: Path, config: Config) -> Session:
    """A session's state, for reading: no lock is taken and nothing is written."""
    checkpoint = checkpoints.peek(path.parents[2], path.stem)
    with files.open_file(path, os.O_RDONLY) as file:
        catch_up(checkpoint, file, config)
    return checkpoint.session


def catch_up(checkpoint: Checkpoint, file: FileIO, config: Config) -> None:
    """Apply the lines that the checkpoint lacks. A journal that is shorter than it was has begun again."""
    # The agent can write to the journal, so past a checkpoint no line lifts a limit.
    distrusted = (Reset, Lifted) if checkpoint.version else ()
    if checkpoint.offset < file.seek(0, os.SEEK_END):
        for record in _records(file, checkpoint.offset):
            if not isinstance(record, distrusted):
                apply(checkpoint.session, record, config)
    checkpoint.offset = file.tell()


def _records(file: FileIO, start: int) -> Iterator[Event]:
    for record in decode(files.lines(file, start)):
        if isinstance(record, Opened) and record.format > FORMAT:
            raise BreakerError(
                f"Session {record.session} was recorded by a newer breaker. Upgrade, and run `breaker init`."
            )
        yield record
