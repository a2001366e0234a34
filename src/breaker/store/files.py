"""File access inside `.histori/`. It is private to the user and follows no link that a repo could plant."""

import os
import stat
from collections.abc import Iterator
from io import FileIO
from pathlib import Path

from breaker.errors import BreakerError
from breaker.store.paths import is_users, state_folder
from breaker.system import disk

_GITIGNORE = b"*\n!config.json\n"
_BLOCK = 1 << 16


def locate(project: Path, subfolder: str = "") -> Path:
    """The path of `.histori/` or a folder in it, which need not exist yet."""
    folder = state_folder(project)
    if folder.is_symlink() and not (folder.exists() and is_users(folder)):
        raise _linked(folder)
    if subfolder and (folder := folder / subfolder).is_symlink():
        raise _linked(folder)
    return folder


def prepare(project: Path, subfolder: str = "") -> Path:
    """Like `locate`, but makes the folder and keeps it out of git."""
    folder = locate(project, subfolder)
    state = state_folder(project)
    ignore = state / ".gitignore"
    if ignore.is_symlink() or read(ignore) != _GITIGNORE:  # one that came with a clone may hide nothing
        state.mkdir(0o700, exist_ok=True)
        replace(ignore, _GITIGNORE)
    if not folder.is_dir():
        folder.mkdir(0o700, exist_ok=True)
    return folder


def open_file(path: Path, flags: int) -> FileIO:
    if path.is_symlink():
        raise _linked(path)
    descriptor = disk.when_free(lambda: os.open(path, flags | disk.OPEN_FLAGS, 0o600))
    if not stat.S_ISREG(os.fstat(descriptor).st_mode):
        os.close(descriptor)
        raise BreakerError(f"{path} is not an ordinary file. Move it out of the way.")
    return open(descriptor, "r+b" if flags & os.O_RDWR else "rb", buffering=0)


def read(path: Path, limit: int = 1 << 24) -> bytes | None:
    """The file's bytes, or None if there is no such file."""
    try:
        with open_file(path, os.O_RDONLY) as file:
            if os.fstat(file.fileno()).st_size > limit:
                raise BreakerError(f"{path} is over the limit of {limit:,} bytes. Shorten or delete it.")
            return file.read()
    except FileNotFoundError, NotADirectoryError:
        return None


def replace(path: Path, data: bytes) -> None:
    """Write a whole file, atomically."""
    draft = Path(f"{path}.{os.urandom(4).hex()}.tmp")
    try:
        with open_file(draft, os.O_RDWR | os.O_CREAT | os.O_EXCL) as file:
            write_all(file, data)
        disk.when_free(lambda: os.replace(draft, path))
    except OSError as error:
        # Under the draft's random name, the same failure would be news every time.
        raise OSError(error.errno, error.strerror, str(path)) from None
    finally:
        if os.path.lexists(draft):
            draft.unlink()


def open_log(path: Path) -> FileIO:
    return open_file(path, os.O_RDWR | os.O_CREAT | os.O_APPEND)


def append(log: FileIO, lines: bytes) -> int:
    """Add lines in one write, on a line of their own even after a torn one. Returns the bytes written."""
    with disk.appending(log):
        if size := log.seek(0, os.SEEK_END):
            log.seek(size - 1)
            if log.read(1) != b"\n":
                lines = b"\n" + lines
        write_all(log, lines)
    return len(lines)


def lines(file: FileIO, start: int = 0) -> Iterator[bytes]:
    """The lines from an offset on, each with its line break; the last may be torn."""
    file.seek(start)
    with open(file.fileno(), "rb", buffering=_BLOCK, closefd=False) as buffered:
        yield from buffered


def lines_backwards(path: Path) -> Iterator[bytes]:
    """A log's lines, newest first, reading no more of it than is asked for."""
    if not os.path.lexists(path):
        return
    with open_file(path, os.O_RDONLY) as file:
        end, rest = file.seek(0, os.SEEK_END), b""
        while end:
            start = file.seek(max(end - max(_BLOCK, len(rest)), 0))
            rest, *whole = (file.read(end - start) + rest).split(b"\n")
            yield from filter(None, reversed(whole))
            end = start
        if rest:
            yield rest


def write_all(file: FileIO, data: bytes) -> None:
    while data:
        data = data[file.write(data) :]


def _linked(path: Path) -> BreakerError:
    return BreakerError(f"{path} is a symbolic link, which breaker does not follow. Remove the link.")
