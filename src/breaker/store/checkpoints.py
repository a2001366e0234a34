"""A session's state between hooks. It is in the user's folder, so it outlives the project's `.histori/`."""

import os
from dataclasses import dataclass, field
from io import FileIO
from pathlib import Path

from breaker import __version__
from breaker.model.hashes import digest
from breaker.model.records import decode_all, encode
from breaker.state.lap import Lap
from breaker.state.session import Session
from breaker.store import files
from breaker.store.paths import make_user_folder, user_folder

_SPARE_BYTES = 1 << 14
"""Room that a running session keeps in hand, so that a disk that fills up does not stop its count."""


@dataclass(kw_only=True)
class Checkpoint:
    version: str = ""
    session: Session = field(default_factory=Session)
    offset: int = 0
    """How much of the journal is in `session`."""
    requests: dict[str, float] = field(default_factory=dict)
    """The times of the latest requests, by id."""
    queued_for_model: list[str] = field(default_factory=list)
    """Context that waits for an event on which the model can hear it."""
    queued_for_subagents: dict[str, list[str]] = field(default_factory=dict)
    queued_for_user: list[str] = field(default_factory=list)
    """Lines for the person that wait for a hook whose reply is shown."""
    told: list[str] = field(default_factory=list)
    """Hashes of the lines that the person gets only once."""
    lap: Lap = field(default_factory=Lap)
    listed_at: float = 0.0
    """When the roster last heard of the session."""


def folder() -> Path:
    return user_folder() / "checkpoints"


def path_of(project: Path, name: str) -> Path:
    """`name` is that of the session's journal, without its suffix."""
    return folder() / f"{name}.{digest(os.path.realpath(project))}"


def peek(project: Path, name: str) -> Checkpoint:
    """For reading, with no lock. An empty one if there is none."""
    return parse(files.read(path_of(project, name)) or b"") or Checkpoint()


def open_file(path: Path) -> FileIO:
    make_user_folder(path.parent.name)
    return files.open_file(path, os.O_RDWR | os.O_CREAT)


def parse(data: bytes) -> Checkpoint | None:
    """None if it is empty, torn or of another version."""
    state, newline, rest = data.partition(b"\n")
    if not rest.startswith(_seal(state + newline)):
        return None
    checkpoint = next(decode_all([state], Checkpoint), None)
    return checkpoint if checkpoint and checkpoint.version == __version__ else None


def write(file: FileIO, checkpoint: Checkpoint) -> None:
    """In place, which needs no new block on the disk and no flush. The seal shows a torn write."""
    checkpoint.version = __version__
    state = encode(checkpoint)
    file.seek(0)
    files.write_all(file, state + _seal(state))
    end = file.tell()
    if checkpoint.session.restart_state.ended:
        file.truncate()
    elif file.seek(0, os.SEEK_END) < end + _SPARE_BYTES:
        files.write_all(file, b" " * _SPARE_BYTES)


def _seal(state: bytes) -> bytes:
    return f'"{digest(state.decode("latin-1"))}"\n'.encode()
