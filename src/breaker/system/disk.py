"""Files that several processes use at once."""

import errno
import os
import sys
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from io import FileIO

PATIENCE_SECONDS = 2.0

if sys.platform == "win32":
    import msvcrt

    OPEN_FLAGS = os.O_BINARY
    # Locks keep readers out here, so each is on a byte far past the data.
    _HELD, _APPENDING = 1 << 30, (1 << 30) + 1

    def try_lock(file: FileIO) -> None:
        _locking(file, _HELD, msvcrt.LK_NBLCK)

    @contextmanager
    def appending(file: FileIO) -> Iterator[None]:
        """Windows appends by seeking and then writing, so two writers could land on the same bytes."""
        retried(lambda: _locking(file, _APPENDING, msvcrt.LK_NBLCK), PATIENCE_SECONDS)
        try:
            yield
        finally:
            _locking(file, _APPENDING, msvcrt.LK_UNLCK)

    def when_free[Result](act: Callable[[], Result]) -> Result:
        """Windows will not replace or delete a file that is open, nor open one that is being replaced."""
        return retried(act, PATIENCE_SECONDS)

    def _locking(file: FileIO, byte: int, mode: int) -> None:
        position = file.tell()
        file.seek(byte)
        try:
            msvcrt.locking(file.fileno(), mode, 1)
        except OSError:  # whose number is not always set
            raise BlockingIOError(errno.EAGAIN, "Another process holds the file") from None
        finally:
            file.seek(position)
else:
    import fcntl

    OPEN_FLAGS = os.O_NOFOLLOW | os.O_NONBLOCK

    def try_lock(file: FileIO) -> None:
        fcntl.flock(file, fcntl.LOCK_EX | fcntl.LOCK_NB)

    @contextmanager
    def appending(file: FileIO) -> Iterator[None]:
        yield

    def when_free[Result](act: Callable[[], Result]) -> Result:
        return act()


def retried[Result](act: Callable[[], Result], patience: float) -> Result:
    """Try again while the file is busy. After `patience` seconds, its error is raised."""
    deadline, pause = time.monotonic() + patience, 0.0005
    while True:
        try:
            return act()
        except BlockingIOError, PermissionError:
            if time.monotonic() >= deadline:
                raise
        time.sleep(pause)
        pause = min(pause * 2, 0.01)


def give_owner(path: os.PathLike[str], like: os.stat_result) -> None:
    if sys.platform != "win32":
        with suppress(PermissionError):  # only root may
            os.chown(path, like.st_uid, like.st_gid)
