"""Working through many files on every core."""

import os
import signal
from collections.abc import Callable, Iterator, Sequence
from concurrent import futures

PARALLEL_BYTES = 1 << 21
"""Less than this is read sooner than processes start."""


def count(jobs: int, size: int) -> int:
    """How many processes are worth starting for that many bytes."""
    usable = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1
    return min(usable, jobs) if size > PARALLEL_BYTES else 1


def map_on[Job, Done](workers: int, work: Callable[[Job], Done], jobs: Sequence[Job]) -> Iterator[Done]:
    """Like `map`. `work` and the jobs must be fit to pickle."""
    if workers < 2:
        yield from map(work, jobs)
        return
    try:
        # Ctrl-C reaches every process, and only this one should answer it.
        pool = futures.ProcessPoolExecutor(
            workers, initializer=signal.signal, initargs=(signal.SIGINT, signal.SIG_DFL)
        )
    except OSError, NotImplementedError:  # a sandbox without semaphores
        yield from map(work, jobs)
        return
    try:
        yield from pool.map(work, jobs)
    finally:
        pool.shutdown(cancel_futures=True)
