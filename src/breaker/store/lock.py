"""An exclusive lock on an open file. Closing the file, or dying, releases it."""

import sys
import time
from io import FileIO

PATIENCE_SECONDS = 2.0

if sys.platform == "win32":
    import msvcrt

    def _try_lock(file: FileIO) -> None:
        file.seek(1 << 30)  # Windows locks keep readers out, so take a byte past the data
        msvcrt.locking(file.fileno(), msvcrt.LK_NBLCK, 1)
else:
    import fcntl

    def _try_lock(file: FileIO) -> None:
        fcntl.flock(file, fcntl.LOCK_EX | fcntl.LOCK_NB)


def acquire(file: FileIO, patience: float = PATIENCE_SECONDS) -> bool:
    """False if another process still holds the lock after `patience` seconds."""
    deadline, pause = time.monotonic() + patience, 0.0005
    while True:
        try:
            _try_lock(file)
        except BlockingIOError, PermissionError:
            if time.monotonic() >= deadline:
                return False
            time.sleep(pause)
            pause = min(pause * 2, 0.01)
        else:
            return True
