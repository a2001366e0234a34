"""A session's append-only journal, and the checkpoint that saves folding all of it for every hook."""

import os
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from io import FileIO
from pathlib import Path
from typing import Self

from breaker import __version__
from breaker.errors import BreakerError
from breaker.model.config import Config
from breaker.model.events import KINDS, Event, Opened
from breaker.model.hashes import digest
from breaker.model.records import decode_all, encode
from breaker.state.session import Session
from breaker.state.transitions import apply
from breaker.store import files, format1, lock
from breaker.store.paths import file_name

FORMAT = 2
_VERSION = f"{__version__} {FORMAT}"
FOLDER = "sessions"
SUFFIX = ".jsonl"


@dataclass(kw_only=True)
class Checkpoint:
    """The state after the journal's first `offset` bytes. It can be deleted at any time."""

    version: str
    session: Session
    offset: int = 0
    delivered: dict[str, float] = field(default_factory=dict)
    """The times of the latest deliveries, by id."""
    queued_for_model: list[str] = field(default_factory=list)
    """Context that waits for an event on which the model can hear it."""
    queued_for_user: list[str] = field(default_factory=list)
    """Lines for the person that wait for a hook of the main agent."""


def path_of(project: Path, harness: str, session: str) -> str:
    return os.path.join(files.locate(project, FOLDER), f"{harness}.{file_name(session)}{SUFFIX}")


def paths(project: Path) -> list[str]:
    """The project's journals, the one written last first."""
    if not os.path.isdir(folder := files.locate(project, FOLDER)):
        return []
    entries = [entry for entry in os.scandir(folder) if entry.name.endswith(SUFFIX)]
    entries.sort(key=lambda entry: -entry.stat(follow_symlinks=False).st_mtime_ns)
    return [entry.path for entry in entries if entry.is_file(follow_symlinks=False)]


def checkpoint_path(path: str) -> str:
    return path.removesuffix(SUFFIX) + ".checkpoint"


def read(path: str, start: int = 0) -> Iterator[Event]:
    """A journal's records. The first is `Opened`."""
    with files.open_file(path, os.O_RDONLY) as file:
        yield from _records(file, path, start)


def decode(lines: Iterable[bytes]) -> Iterator[Event]:
    return decode_all(lines, *KINDS, upgrade=format1.event)


def peek(path: str, config: Config) -> Session:
    """A session's state, for reading: no lock is taken and nothing is written."""
    with files.open_file(path, os.O_RDONLY) as file:
        return _restore(file, path, config).session


class Journal:
    """A session held for reading, deciding and appending. Use it in a `with` statement."""

    def __init__(self, project: Path, harness: str, session: str, config: Config, now: float) -> None:
        files.prepare(project, FOLDER)
        self.path = path_of(project, harness, session)
        self._header = Opened(at=now, session=session[:200], harness=harness, format=FORMAT)
        self._config = config

    def __enter__(self) -> Self:
        self._file = files.open_log(self.path)
        try:
            self.locked = lock.acquire(self._file)
            self.checkpoint = _restore(self._file, self.path, self._config)
        except BaseException:
            self._file.close()
            raise
        self.is_new = not self.checkpoint.offset
        return self

    def __exit__(self, error: type[BaseException] | None, *_: object) -> None:
        with self._file:
            if error:  # whatever went wrong, the next hook starts from the journal
                files.remove(checkpoint_path(self.path))

    def commit(self, records: list[Event]) -> None:
        """Append the records that have been applied to the checkpoint's session, and save that."""
        if self.is_new:
            records, self.is_new = [self._header, *records], False
        self.checkpoint.offset += files.append(self._file, b"".join(map(encode, records)))
        # If a hook that gave up on the lock has appended too, the older checkpoint still leads to all lines.
        if self.locked and self.checkpoint.offset == self._file.seek(0, os.SEEK_END):
            state = encode(self.checkpoint)
            # In place, as a rename makes ext4 flush. The seal shows a torn write.
            with files.open_file(checkpoint_path(self.path), os.O_RDWR | os.O_CREAT) as file:
                file.truncate(file.write(state + _seal(state)))


def _restore(file: FileIO, path: str, config: Config) -> Checkpoint:
    checkpoint = _load_checkpoint(path)
    if not checkpoint or checkpoint.offset > file.seek(0, os.SEEK_END):
        checkpoint = Checkpoint(version=_VERSION, session=Session())
    if checkpoint.offset < file.seek(0, os.SEEK_END):
        for record in _records(file, path, checkpoint.offset):
            apply(checkpoint.session, record, config)
        checkpoint.offset = file.tell()
    return checkpoint


def _load_checkpoint(path: str) -> Checkpoint | None:
    state, newline, seal = (files.read(checkpoint_path(path)) or b"").partition(b"\n")
    checkpoint = next(decode_all([state], Checkpoint), None) if seal == _seal(state + newline) else None
    return checkpoint if checkpoint and checkpoint.version == _VERSION else None


def _seal(state: bytes) -> bytes:
    return f'"{digest(state.decode("latin-1"))}"\n'.encode()


def _records(file: FileIO, path: str, start: int) -> Iterator[Event]:
    for record in decode(files.lines(file, start)):
        if isinstance(record, Opened) and record.format > FORMAT:
            raise BreakerError(f"{path} was written by a newer breaker. Upgrade, and run `breaker init`.")
        yield record
