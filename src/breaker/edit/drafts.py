"""Changes to files that people own. They are drafted first, so that all are checked before any is written."""

import os
import stat
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from functools import cached_property
from pathlib import Path

from breaker.errors import BreakerError
from breaker.store import files, lock
from breaker.store.paths import user_folder
from breaker.store.splice import Document
from breaker.system import disk

MAX_BYTES = 1 << 25
_PATIENCE_SECONDS = 60


class Draft:
    """One file as it is and as it will be; None is no file. Links are followed, and so survive."""

    def __init__(self, path: str | Path, *, mode: int = 0o666) -> None:
        self.path, self.target, self._mode = str(path), Path(os.path.realpath(path)), mode
        self.before = self.after = self._read()
        self._document = Document("", self.path)
        self.spare_folders = 0
        """How many folders go with a removed file, if they are empty."""

    @property
    def changed(self) -> bool:
        return self.after != self.before

    @cached_property
    def missing_folders(self) -> int:
        return sum(not folder.exists() for folder in self.target.parents)

    @contextmanager
    def json(self) -> Iterator[Document]:
        document = self._document
        if document.text != (self.after or ""):
            document = self._document = Document(self.after or "", self.path)
        yield document
        if document.text != (self.after or ""):
            self.after = document.text

    def check_writable(self) -> None:
        folder = next(folder for folder in self.target.parents if folder.exists())
        if self.changed and not (folder.is_dir() and os.access(folder, os.W_OK | os.X_OK)):
            raise BreakerError(f"Cannot change {self.path}: {folder} is not a writable folder. Make it one.")

    def save(self) -> None:
        if not self.changed:
            return
        if self._read() != self.before:
            raise BreakerError(f"Another program has just changed {self.path}. Try again.")
        if self.after is not None:
            write(self.target, self.after.encode(), self._mode)
        else:
            disk.when_free(self.target.unlink)

    def remove_spare_folders(self) -> None:
        """Once all drafts are saved, as several files may share a folder."""
        with suppress(OSError):
            for folder in self.target.parents[: self.spare_folders]:
                folder.rmdir()

    def _read(self) -> str | None:
        try:
            data = files.read(self.target, MAX_BYTES)
            return None if data is None else data.decode()
        except UnicodeDecodeError:
            raise BreakerError(f"{self.path} is not UTF-8. Save it as UTF-8, then try again.") from None


def write(path: Path, data: bytes, new_mode: int) -> None:
    """Replace a file atomically, keeping its mode and owner. The caller holds `exclusive`."""
    path.parent.mkdir(parents=True, exist_ok=True)
    old = path.stat() if path.exists() else None
    # One name, so that the next write clears away what a killed one left.
    temporary = path.with_name(f".{path.name}.breaker-draft")
    temporary.unlink(missing_ok=True)
    mode = 0o600 if old else new_mode
    try:
        with open(temporary, "xb", opener=lambda name, flags: os.open(name, flags, mode)) as file:
            file.write(data)
            file.flush()
            os.fsync(file.fileno())
        if old:
            disk.give_owner(temporary, old)
            temporary.chmod(stat.S_IMODE(old.st_mode))
        disk.when_free(lambda: temporary.replace(path))
    finally:
        temporary.unlink(missing_ok=True)


@contextmanager
def exclusive() -> Iterator[None]:
    """Keep this user's other breaker commands from editing files meanwhile."""
    user_folder().mkdir(0o700, parents=True, exist_ok=True)
    with files.open_log(user_folder() / "edit.lock") as file:
        if not lock.acquire(file, _PATIENCE_SECONDS):
            raise BreakerError("Another breaker command is changing settings. Let it finish, then try again.")
        yield
