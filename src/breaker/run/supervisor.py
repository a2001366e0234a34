"""One run of a command, from its start to the result."""

import os
import subprocess
import tempfile
import time
from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import BinaryIO

from breaker.features.heartbeat import Beat
from breaker.model.records import decode_all
from breaker.model.wording import quote
from breaker.run import preflight, shims, terminal
from breaker.run.family import Ending, Family, is_alive
from breaker.run.launches import recognise
from breaker.run.lookout import Lookout
from breaker.run.monitor import Monitor
from breaker.run.outcome import HALTED_STATUS, UNPROTECTED_STATUS, Limits, Outcome, Result, Stop
from breaker.session import RUN_LOG

Tell = Callable[[str], None]
"""Takes a line for the person."""

NO_HOOKS = (
    "No hook of breaker's fired in this run, so nothing guarded it. The command must start an agent on this "
    "machine, outside any container; `breaker doctor` checks the agent's settings."
)
_CANNOT_EXECUTE, _NOT_FOUND = 126, 127
_TICK_SECONDS = 0.1
_HALTED_TICK_SECONDS = 0.01
# A longer gap between ticks means Ctrl-Z or a sleeping machine, during which the agent stood still too.
_LONGEST_TICK_SECONDS = 1.0


def run(command: list[str], limits: Limits, tell: Tell) -> Result:
    """Raises `Unprotected` rather than start an agent that is known to be."""
    with (
        terminal.settings_kept(),
        tempfile.TemporaryDirectory(prefix="breaker-run-", ignore_cleanup_errors=True) as name,
        (run_log := Path(name, "beats.jsonl")).open("x+b") as beats,
    ):
        folder, capped = Path(name), limits.max_usd is not None
        env = os.environ | {RUN_LOG: str(run_log), "BREAKER_RUN_MODE": "brake"}
        env |= {"BREAKER_RUN_USD": repr(limits.max_usd)} if capped else {}
        is_script = not recognise(command)
        env |= {"PATH": shims.path_with_shims(folder, capped)} if is_script else {}
        command = preflight.protected(command, folder, capped, tell)
        family = Family(str(run_log))
        with terminal.Signals() as signals:
            try:
                started = subprocess.Popen(command, env=env, close_fds=False)
            except OSError as error:
                tell(f"Cannot start '{quote(command[0])}': {error.strerror}. Check the command and PATH.")
                status = _NOT_FOUND if isinstance(error, FileNotFoundError) else _CANNOT_EXECUTE
                return Result(Outcome.FINISHED, status)
            family.begin_with(started.pid)
            supervision = _Supervision(started, family, folder, beats, limits, tell)
            stop = supervision.follow(signals)
            survivors = supervision.clear_up(
                everything=bool(stop or (supervision.monitor.halted and not is_script))
            )
    if survivors:
        tell(f"These of the run's processes could not be ended: {', '.join(map(str, survivors))}.")
    return _conclude(stop, supervision.monitor, started.poll() or 0, tell)


class _Supervision:
    def __init__(
        self,
        command: subprocess.Popen[bytes],
        family: Family,
        folder: Path,
        beats: BinaryIO,
        limits: Limits,
        tell: Tell,
    ) -> None:
        self.monitor = Monitor(limits, tell)
        self._lookout = Lookout(capped=limits.max_usd is not None)
        self._command, self._family, self._folder, self._beats = command, family, folder, beats
        self._endings: list[Ending] = []
        self._survivors: set[int] = set()

    def follow(self, signals: terminal.Signals) -> Stop | None:
        """Until the command and its agents have exited, or there is a reason to end them all."""
        ticked, signalled = time.monotonic(), False
        while True:
            status = self._command.poll()  # before looking, so that its last steps are not missed
            unprotected = self._look()
            now = time.monotonic()
            self.monitor.pass_time(min(now - ticked, _LONGEST_TICK_SECONDS))
            ticked = now
            over = status is not None and (signalled or status < 0 or not self._lookout.working)
            if over:
                self._listen(self._new_beats())
                self.monitor.finish()
            for process, session in self.monitor.take_due(is_alive):
                self._endings.append(Ending(partial(self._family.of_session, process, session), now))
            self._advance_endings()
            if unprotected:
                return Stop(Outcome.UNPROTECTED, unprotected)
            if over or self.monitor.stop:
                return self.monitor.stop
            for number in signals.wait(
                _HALTED_TICK_SECONDS if self.monitor.has_halts_pending else _TICK_SECONDS
            ):
                self._command.send_signal(number)
                signalled = True

    def clear_up(self, everything: bool) -> list[int]:
        """No agent outlives the run. Returns the ids of the processes that cannot be ended."""
        agents = self._lookout.working
        self._endings.append(Ending(self._family.living if everything else lambda: agents, time.monotonic()))
        while self._advance_endings():
            time.sleep(_HALTED_TICK_SECONDS)
        return sorted(self._survivors)

    def _look(self) -> str:
        """Take in what has happened. Returns why an agent is unprotected, if one is."""
        beats = self._new_beats()  # first: then the agent of each is among the processes
        self._lookout.see(self._family.living(), time.time())
        self._listen(beats)
        return shims.refusal(self._folder) or self._lookout.inspect(time.time())

    def _listen(self, beats: list[Beat]) -> None:
        for beat in beats:
            # This process and its ancestors are common to all hooks, and are no harness of the run.
            if os.getpid() in beat.ancestry:
                del beat.ancestry[beat.ancestry.index(os.getpid()) :]
            self._lookout.hear(beat)
            self.monitor.hear(beat)

    def _new_beats(self) -> list[Beat]:
        lines = self._beats.readlines()
        if lines and not lines[-1].endswith(b"\n"):
            self._beats.seek(-len(lines.pop()), os.SEEK_CUR)  # still being written
        return list(decode_all(lines, Beat))

    def _advance_endings(self) -> bool:
        """Returns whether any is still under way."""
        for ending in self._endings[:]:
            if ending.advance(time.monotonic()):
                self._endings.remove(ending)
                self._survivors |= {process.pid for process in ending.left}
        return bool(self._endings)


def _conclude(stop: Stop | None, monitor: Monitor, status: int, tell: Tell) -> Result:
    for reason in dict.fromkeys([*monitor.halted.values(), *([stop.reason] if stop else [])]):
        tell(reason)
    if stop and stop.outcome == Outcome.UNPROTECTED:
        tell(f"Ended the run as unprotected, with exit status {UNPROTECTED_STATUS}.")
        return Result(stop.outcome, UNPROTECTED_STATUS)
    if stop or monitor.halted:
        count = len(monitor.sessions)
        ended = "the run" if stop or count == 1 else f"{len(monitor.halted)} of the run's {count} sessions"
        tell(f"Ended {ended}, with exit status {HALTED_STATUS}. `breaker status` shows where it stood.")
        return Result(stop.outcome if stop else Outcome.HALTED, HALTED_STATUS)
    if not monitor.sessions:
        tell(NO_HOOKS)
        return Result(Outcome.UNPROTECTED, status or UNPROTECTED_STATUS)
    if monitor.denial:
        tell(f"The agent ended by itself, after a denial: {monitor.denial}")
    return Result(Outcome.FINISHED, status)
