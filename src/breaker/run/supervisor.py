"""One run, from the agent's start to the exit status."""

import os
import signal
import subprocess
import tempfile
import time
from collections.abc import Callable
from typing import BinaryIO

from breaker.features.heartbeat import Beat
from breaker.model.records import decode_all
from breaker.model.wording import quote
from breaker.run import terminal
from breaker.run.family import Family
from breaker.run.monitor import NO_HOOKS, Monitor
from breaker.session import RUN_LOG

HALTED = 3
_CANNOT_EXECUTE, _NOT_FOUND, _KILLED = 126, 127, 128
_TICK_SECONDS = 0.05
_HALTED_TICK_SECONDS = 0.01
_CENSUS_SECONDS = 2.0
# A longer gap between ticks means Ctrl-Z or a sleeping machine, during which the agent stood still too.
_LONGEST_TICK_SECONDS = 1.0


def run(
    command: list[str], max_usd: float | None, stall_seconds: float | None, tell: Callable[[str], None]
) -> int:
    """Returns the exit status. `tell` takes lines for the person."""
    monitor, signals = Monitor(tell, max_usd, stall_seconds), terminal.Signals()
    with (
        terminal.settings_kept(),
        tempfile.TemporaryDirectory(prefix="breaker-run-", ignore_cleanup_errors=True) as folder,
        open(run_log := os.path.join(folder, "beats.jsonl"), "x+b") as beats,
    ):
        env = os.environ | {RUN_LOG: run_log, "BREAKER_RUN_MODE": "brake"}
        env |= {} if max_usd is None else {"BREAKER_RUN_USD": repr(max_usd)}
        family = Family(run_log)
        try:
            agent = subprocess.Popen(command, env=env, close_fds=False)
        except OSError as error:
            tell(f"Cannot start '{quote(command[0])}': {error.strerror}. Check the command and PATH.")
            return _NOT_FOUND if isinstance(error, FileNotFoundError) else _CANNOT_EXECUTE
        family.begin_with(agent.pid)
        _follow(agent, beats, monitor, signals, family)
        survivors = family.end() if monitor.reason else []
        status = agent.poll() or 0
    for line in _last_words(monitor, survivors):
        tell(line)
    if monitor.reason:
        return HALTED
    if status == -signal.SIGINT:
        terminal.die_of_interrupt()
    return status if status >= 0 else _KILLED - status


def _follow(
    agent: subprocess.Popen[bytes],
    beats: BinaryIO,
    monitor: Monitor,
    signals: terminal.Signals,
    family: Family,
) -> None:
    """Until the agent exits, or has to be ended."""
    ticked = counted = time.monotonic()
    while True:
        exited = agent.poll() is not None  # before reading, so that its last beats are not missed
        for beat in _new_beats(beats):
            monitor.hear(beat)
        if exited:
            return
        now = time.monotonic()
        monitor.pass_time(min(now - ticked, _LONGEST_TICK_SECONDS))
        if monitor.must_end:
            return
        ticked = now
        if now - counted >= _CENSUS_SECONDS:
            family.living()
            counted = now
        for number in signals.wait(_HALTED_TICK_SECONDS if monitor.reason else _TICK_SECONDS):
            agent.send_signal(number)


def _new_beats(log: BinaryIO) -> list[Beat]:
    lines = log.readlines()
    if lines and not lines[-1].endswith(b"\n"):
        log.seek(-len(lines.pop()), os.SEEK_CUR)  # still being written
    return list(decode_all(lines, Beat))


def _last_words(monitor: Monitor, survivors: list[int]) -> list[str]:
    if not monitor.sessions:
        return [NO_HOOKS]
    if not monitor.reason:
        return [f"The agent ended by itself, after a denial: {monitor.denial}"] if monitor.denial else []
    lines = [
        monitor.reason,
        f"Ended the run, with exit status {HALTED}. `breaker status` shows where it stood.",
    ]
    if survivors:
        lines.append(f"These of its processes could not be ended: {', '.join(map(str, survivors))}.")
    return lines
