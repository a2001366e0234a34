"""Running the command under the brake, from its start to the result."""

import contextlib
import math
import os
import subprocess
import tempfile
import time
from collections.abc import Callable, Iterator
from dataclasses import dataclass, field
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
from breaker.run.outcome import (
    CANNOT_EXECUTE,
    HALTED_STATUS,
    NOT_FOUND,
    UNPROTECTED_STATUS,
    Limits,
    Outcome,
    Result,
    Round,
    Stop,
    time_is_up,
)
from breaker.run.tally import Tally
from breaker.session import RUN_LOG
from breaker.system import console, programs

Tell = Callable[[str], None]
"""Takes a line for the person."""

NO_HOOKS = (
    "No hook of breaker's fired in this run, so nothing guarded it. The command must start an agent on this "
    "machine, outside any container; `breaker doctor` checks the agent's settings."
)
_TICK_SECONDS = 0.1
_HALTED_TICK_SECONDS = 0.01
# A longer gap between ticks means Ctrl-Z or a sleeping machine, during which the agent stood still too.
_LONGEST_TICK_SECONDS = 1.0


@dataclass(frozen=True)
class Done:
    round: Round
    lines: list[str]
    """How it ended, for the person."""
    edited: set[Path] = field(default_factory=set)
    """By the agent's editing tools."""


@contextlib.contextmanager
def opened(command: list[str], limits: Limits, tell: Tell) -> Iterator[Supervisor]:
    with (
        tempfile.TemporaryDirectory(prefix="breaker-run-", ignore_cleanup_errors=True) as name,
        Path(name, "beats.jsonl").open("x+b") as beats,
        terminal.Signals() as signals,
    ):
        yield Supervisor(command, limits, tell, beats, signals)


class Supervisor:
    """Its rounds share one log of beats, whose path is what makes their sessions share a cap."""

    def __init__(
        self, command: list[str], limits: Limits, tell: Tell, beats: BinaryIO, signals: terminal.Signals
    ) -> None:
        self.folder, self.family, self.signals = Path(beats.name).parent, Family(beats.name), signals
        self.began, self.limits, self.tell, self.beats = time.time(), limits, tell, beats
        self._command, self._capped, self._is_script = (
            command,
            limits.max_usd is not None,
            not recognise(command),
        )
        self._env = {RUN_LOG: beats.name, "BREAKER_RUN_MODE": "brake"}
        self._env |= {"BREAKER_RUN_USD": repr(limits.max_usd)} if self._capped else {}
        self._env |= {"PATH": shims.path_with_shims(self.folder, self._capped)} if self._is_script else {}
        self._spent: dict[str, float] = {}

    @property
    def seconds_left(self) -> float:
        return self.began + (self.limits.max_seconds or math.inf) - time.time()

    def run(self, number: int, env: dict[str, str] | None = None, stdin: int | None = None) -> Done:
        """Raises `Unprotected` rather than start an agent that is known to be."""
        command = preflight.protected(self._command, self.folder, self._capped, self.tell)
        began, env = time.time(), os.environ | self._env | (env or {})
        self.beats.seek(0, os.SEEK_END)  # an earlier round's last hooks do not speak for this one
        self.signals.unblock()
        with console.settings_kept():
            try:
                started = subprocess.Popen(programs.startable(command), env=env, stdin=stdin, close_fds=False)
            except OSError as error:
                reason = f"Cannot start '{quote(command[0])}': {error.strerror}. Check the command and PATH."
                status = NOT_FOUND if isinstance(error, FileNotFoundError) else CANNOT_EXECUTE
                return Done(Round(number=number, result=Result(Outcome.FINISHED, status, reason)), [reason])
            self.family.begin_with(started.pid)
            supervision = _Supervision(started, self)
            stop = supervision.follow()
            everything = bool(stop or (supervision.monitor.halted and not self._is_script))
            if survivors := supervision.clear_up(everything):
                self.tell(
                    f"These of the run's processes could not be ended: {', '.join(map(str, survivors))}."
                )
        result, lines = _conclude(stop, supervision.monitor, started.poll() or 0)
        tally, before = supervision.tally, sum(self._spent.values())
        self._spent |= tally.spent()  # a command may resume one session in every round
        this = Round(
            number=number,
            result=result,
            seconds=time.time() - began,
            sessions=list(tally.latest),
            usd=max(sum(self._spent.values()) - before, 0),
            incidents=tally.incidents,
            handoff=tally.own_handoff or tally.halt_handoff,
        )
        return Done(this, lines, tally.edited)


class _Supervision:
    """One round's."""

    def __init__(self, command: subprocess.Popen[bytes], run: Supervisor) -> None:
        self.monitor, self.tally = Monitor(run.limits, run.tell), Tally()
        self._lookout = Lookout(capped=run.limits.max_usd is not None)
        self._command, self._run, self._family, self._beats = command, run, run.family, run.beats
        self._endings: list[Ending] = []
        self._survivors: set[int] = set()

    def follow(self) -> Stop | None:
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
            if self._run.seconds_left <= 0:
                return time_is_up(self._run.limits)
            for number in self._run.signals.wait(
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
        for beat in self._new_beats():  # an agent's hooks also fire as it is ended
            self.tally.hear(beat)
        return sorted(self._survivors)

    def _look(self) -> str:
        """Take in what has happened. Returns why an agent is unprotected, if one is."""
        beats = self._new_beats()  # first: then the agent of each is among the processes
        self._lookout.see(self._family.living(), time.time())
        self._listen(beats)
        return shims.refusal(self._run.folder) or self._lookout.inspect(time.time())

    def _listen(self, beats: list[Beat]) -> None:
        for beat in beats:
            # This process and its ancestors are common to all hooks, and are no harness of the run.
            if os.getpid() in beat.ancestry:
                del beat.ancestry[beat.ancestry.index(os.getpid()) :]
            self._lookout.hear(beat)
            self.monitor.hear(beat)
            self.tally.hear(beat)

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


def _conclude(stop: Stop | None, monitor: Monitor, status: int) -> tuple[Result, list[str]]:
    lines = list(dict.fromkeys([*monitor.halted.values(), *([stop.reason] if stop else [])]))
    if stop and stop.outcome == Outcome.UNPROTECTED:
        lines.append(f"Ended the run as unprotected, with exit status {UNPROTECTED_STATUS}.")
        return Result(stop.outcome, UNPROTECTED_STATUS, stop.reason), lines
    if stop or monitor.halted:
        count = len(monitor.sessions)
        ended = "the run" if stop or count == 1 else f"{len(monitor.halted)} of the run's {count} sessions"
        lines.append(
            f"Ended {ended}, with exit status {HALTED_STATUS}. `breaker status` shows where it stood."
        )
        stop = stop or Stop(Outcome.HALTED, lines[0])
        if stop.outcome == Outcome.HALTED and monitor.spent_budget:
            stop = Stop(Outcome.BUDGET, monitor.spent_budget)
        return Result(stop.outcome, HALTED_STATUS, stop.reason), lines
    if not monitor.sessions:
        return Result(Outcome.UNPROTECTED, status or UNPROTECTED_STATUS, NO_HOOKS), [NO_HOOKS]
    lines = [f"The agent ended by itself, after a denial: {monitor.denial}"] if monitor.denial else []
    reason = f"The command ended with exit status {terminal.shell_status(status)}."
    return Result(Outcome.FINISHED, status, reason), lines
