"""Giving every round the same stdin, as a prompt may come from a pipe or a file."""

import contextlib
import itertools
import os
import stat
import threading
from collections.abc import Iterator

from breaker.system import console

_CHUNK_BYTES = 1 << 16


class RepeatedInput:
    """It reads stdin only as the rounds take it, so one that never ends holds nothing up."""

    def __init__(self) -> None:
        self._chunks: list[bytes] = []
        self._reading = threading.Lock()

    @contextlib.contextmanager
    def from_the_start(self) -> Iterator[int | None]:
        """What to give a command as its stdin. A terminal is passed on as it is."""
        if stat.S_ISCHR(os.fstat(0).st_mode):
            yield None
            return
        reader, writer = os.pipe()
        threading.Thread(target=self._feed, args=(writer,), daemon=True).start()
        try:
            yield reader
        finally:
            os.close(reader)

    def _feed(self, pipe: int) -> None:
        console.deafen_thread()  # the main thread waits for signals, to learn who sent each
        with contextlib.suppress(OSError), open(pipe, "wb") as command:
            for chunk in itertools.takewhile(bool, map(self._chunk, itertools.count())):
                command.write(chunk)
                command.flush()

    def _chunk(self, number: int) -> bytes:
        if number == len(self._chunks):
            with self._reading:  # an earlier round's thread may be waiting for the same one
                if number == len(self._chunks):
                    self._chunks.append(os.read(0, _CHUNK_BYTES))
        return self._chunks[number]
