"""Working through many files on every core."""

import gc
import os
import signal
import threading
from collections.abc import Callable, Iterator, Sequence
from concurrent import futures
lazy import multiprocessing

from breaker import system

PARALLEL_BYTES = 1 << 21
"""Less than this is read sooner than processes start."""
_MOST_WORKERS = 61
"""Windows refuses more."""
_BATCHES = 48
"""For each worker. Handing one over takes time, and a few large ones would end unevenly."""
_OBJECTS_PER_COLLECTION = 100_000
"""Parsing makes many objects and next to no cycles."""


def count(jobs: int, size: int) -> int:
    """How many processes are worth starting for that many bytes."""
    return min(os.process_cpu_count() or 1, jobs, _MOST_WORKERS) if size > PARALLEL_BYTES else 1


def map_on[Job, Done](workers: int, work: Callable[[Job], Done], jobs: Sequence[Job]) -> Iterator[Done]:
    """Like `map`. `work` and the jobs must be fit to pickle."""
    if workers < 2:
        yield from map(work, jobs)
        return
    # A fork has everything imported already, but is safe only on Linux and with no other thread.
    may_fork = system.choose(linux=threading.active_count() == 1, macos=False, windows=False)
    method = "fork" if may_fork else "spawn"
    gc.freeze()  # so that a fork's collector does not copy all that is imported, page by page
    try:
        pool = futures.ProcessPoolExecutor(workers, multiprocessing.get_context(method), _start_worker)
    except OSError, NotImplementedError:  # a sandbox without semaphores
        yield from map(work, jobs)
        return
    try:
        yield from pool.map(work, jobs, chunksize=1 + len(jobs) // (workers * _BATCHES))
    finally:
        pool.shutdown(cancel_futures=True)


def _start_worker() -> None:
    gc.set_threshold(_OBJECTS_PER_COLLECTION)
    signal.signal(signal.SIGINT, signal.SIG_DFL)  # Ctrl-C reaches every process, and only the parent answers
