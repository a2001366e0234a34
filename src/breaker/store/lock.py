"""An exclusive lock on an open file. Closing the file, or dying, releases it."""

from io import FileIO

from breaker.system import disk


def acquire(file: FileIO, patience: float = disk.PATIENCE_SECONDS) -> bool:
    """False if another process still holds the lock after `patience` seconds."""
    try:
        disk.retried(lambda: disk.try_lock(file), patience)
    except BlockingIOError, PermissionError:
        return False
    return True
