"""A session, held for reading, deciding and saving.

Its state is written twice: as events in the project's journal, and as a checkpoint in the user's folder.
Either is enough to go on from, so a fault in one is reported and costs no verdict.
"""

import os
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from io import FileIO
from pathlib import Path
from typing import Self

from breaker.errors import BreakerError
from breaker.model.config import Config
from breaker.model.events import Event, Opened
from breaker.model.records import encode
from breaker.store import checkpoints, files, journal, lock
from breaker.store.checkpoints import Checkpoint


class HeldSession:
    """Use it in a `with` statement."""

    def __init__(self, project: Path, harness: str, session: str, config: Config, now: float) -> None:
        self.faults: list[Exception] = []
        self._project, self._config = project, config
        self._header = Opened(at=now, session=session[:200], harness=harness, format=journal.FORMAT)
        self._name = journal.name_of(harness, session)
        self._files = ExitStack()
        self._journal: FileIO | None = None
        self._saved: FileIO | None = None

    def __enter__(self) -> Self:
        with self._noting_faults():
            path = checkpoints.path_of(self._project, self._name)
            self._saved = self._files.enter_context(checkpoints.open_file(path))
        with self._noting_faults():
            log = files.prepare(self._project, journal.FOLDER) / (self._name + journal.SUFFIX)
            self._journal = self._files.enter_context(files.open_log(log))
        if not (file := self._saved or self._journal):
            raise self.faults[-1]
        self.locked = lock.acquire(file)
        self.checkpoint = (self._saved and checkpoints.parse(self._saved.read())) or Checkpoint()
        journal_file, self._journal = self._journal, None
        if journal_file:
            with self._noting_faults():
                journal.catch_up(self.checkpoint, journal_file, self._config)
                self._journal = journal_file  # only one that could be read is written
        return self

    def __exit__(self, error: type[BaseException] | None, *_: object) -> None:
        with self._files:
            if error and self._saved and self._journal:  # the next hook starts from the journal
                self._saved.truncate(0)

    def append(self, records: list[Event]) -> None:
        """Add to the journal what has been applied to the checkpoint's session."""
        if self._journal:
            with self._noting_faults():
                header = [] if self._journal.seek(0, os.SEEK_END) else [self._header]
                self.checkpoint.offset += files.append(self._journal, b"".join(map(encode, header + records)))

    def save(self) -> None:
        # A hook that gave up on the lock has only appended. The older checkpoint still leads to its lines.
        has_all = (
            not self._journal or self.faults or self.checkpoint.offset == self._journal.seek(0, os.SEEK_END)
        )
        if self._saved and self.locked and has_all:
            with self._noting_faults():
                checkpoints.write(self._saved, self.checkpoint)

    @contextmanager
    def _noting_faults(self) -> Iterator[None]:
        try:
            yield
        except (OSError, BreakerError) as error:
            self.faults.append(error)
