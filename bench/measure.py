"""Timing side by side: every case runs once in each round, so that a machine's drift touches all alike."""

import os
import platform
import random
import statistics
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable, Iterator, Sequence
from contextlib import chdir, contextmanager

from tests.support.machine import Machine

Case = Callable[[], float]
"""Does the work once, and returns the seconds that count."""


@contextmanager
def scratch_machine() -> Iterator[Machine]:
    """This process uses its home and project as well, for what is set up without starting a hook."""
    with tempfile.TemporaryDirectory() as root:
        machine, outer = Machine(root), dict(os.environ)
        os.environ.clear()
        os.environ.update(machine.env)
        try:
            with chdir(machine.project):
                yield machine
        finally:
            os.environ.update(outer)


def timed(machine: Machine, argv: Sequence[object], stdin: bytes = b"") -> float:
    started = time.perf_counter()
    subprocess.run(
        [str(part) for part in argv],
        input=stdin,
        cwd=machine.project,
        env=machine.env,
        capture_output=True,
        check=True,
    )
    return time.perf_counter() - started


def stopwatch(work: Callable[[], object]) -> float:
    started = time.perf_counter()
    work()
    return time.perf_counter() - started


def peak_megabytes(machine: Machine, argv: Sequence[object], stdin: str = "") -> float:
    """Measured under a small parent, because a child starts with its parent's peak."""
    report = "import resource as r, subprocess as s, sys; s.run(sys.argv[1:], stdout=s.DEVNULL, check=True); "
    report += "print(r.getrusage(r.RUSAGE_CHILDREN).ru_maxrss)"
    return (
        int(machine.run(sys.executable, "-I", "-S", "-c", report, *argv, stdin=stdin, timeout=3600).stdout)
        / 1024
    )


def medians(cases: dict[str, Case], rounds: int, warm_up: int = 3) -> dict[str, float]:
    samples: dict[str, list[float]] = {name: [] for name in cases}
    order = random.Random(0)
    for _ in range(warm_up + rounds):
        for name in order.sample(list(cases), len(cases)):
            samples[name].append(cases[name]())
    return {name: statistics.median(times[warm_up:]) for name, times in samples.items()}


def print_table(title: str, times: dict[str, float], names: Sequence[str]) -> None:
    """Markdown, with each time as a ratio to the first."""
    print(f"\n| {title} | ms | Ratio |\n|---|--:|--:|")
    for name in names:
        print(f"| {name} | {times[name] * 1000:.1f} | {times[name] / times[names[0]]:.2f} |")


def print_machine() -> None:
    system = f"{platform.system()} {platform.machine()}"
    print(f"Python {platform.python_version()}, {system}, {os.cpu_count()} cores")
