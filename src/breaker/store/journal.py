"""A session's append-only journal, and the checkpoint that saves folding all of it for every hook."""

from __future__ import annotations

import os

from breaker import __version__
from breaker.core.events import Event, Opened
from breaker.core.state import Session, new_session
from breaker.core.transitions import apply
from breaker.errors import BreakerError
from breaker.lean.digest import digest
from breaker.lean.record import Record, decode, decode_all, encode
from breaker.store import files, lock
from breaker.store.folders import file_name

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterator
    from io import FileIO

    from breaker.core.config import Config

FORMAT = 1
FOLDER = "sessions"
SUFFIX = ".jsonl"


class Checkpoint(Record):
    """The state after the journal's first `offset` bytes. It can be deleted at any time."""

    version: str
    session: Session
    offset: int = 0
    delivered: dict[str, float] = {}
    """The times of the latest deliveries, by id."""
    unheard: list[str] = []
    """Context that waits for an event on which the model can hear it."""
    unseen: list[str] = []
    """Lines for the person that wait for a hook of the main agent."""


def path_of(project: str, harness: str, session: str) -> str:
    return os.path.join(files.locate(project, FOLDER), f"{harness}.{file_name(session)}{SUFFIX}")


def paths(project: str) -> list[str]:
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


def peek(path: str, config: Config) -> Session:
    """A session's state, for reading: no lock is taken and nothing is written."""
    with files.open_file(path, os.O_RDONLY) as file:
        return _restore(file, path, config).session


class Journal:
    """A session held for reading, deciding and appending. Use it in a `with` statement."""

    def __init__(self, project: str, harness: str, session: str, config: Config, now: float) -> None:
        files.prepare(project, FOLDER)
        self.path = path_of(project, harness, session)
        self._header = Opened(at=now, session=session[:200], harness=harness, format=FORMAT)
        self._config = config

    def __enter__(self) -> Journal:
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
        checkpoint = Checkpoint(version=__version__, session=new_session())
    if checkpoint.offset < file.seek(0, os.SEEK_END):
        for record in _records(file, path, checkpoint.offset):
            apply(checkpoint.session, record, config)
        checkpoint.offset = file.tell()
    return checkpoint


def _load_checkpoint(path: str) -> Checkpoint | None:
    state, newline, seal = (files.read(checkpoint_path(path)) or b"").partition(b"\n")
    try:
        checkpoint = decode(state) if seal == _seal(state + newline) else None
    except (ValueError, TypeError):
        return None  # it holds an id that looks like a record's tag
    return checkpoint if isinstance(checkpoint, Checkpoint) and checkpoint.version == __version__ else None


def _seal(state: bytes) -> bytes:
    return f'"{digest(state.decode("latin-1"))}"\n'.encode()


def _records(file: FileIO, path: str, start: int) -> Iterator[Event]:
    for record in decode_all(files.lines(file, start), Event):
        if isinstance(record, Opened) and record.format > FORMAT:
            raise BreakerError(f"{path} was written by a newer breaker. Upgrade, and run `breaker init`.")
        yield record
