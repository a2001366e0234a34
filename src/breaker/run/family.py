"""The processes that a run started, directly or not, and how to end some or all of them and no other."""

import contextlib
import os
from collections.abc import Callable, Iterable, Iterator

import psutil

from breaker.features.notify import NOTICE
from breaker.session import RUN_LOG
from breaker.system import processes

PATIENCE_SECONDS = 5

Processes = set[psutil.Process]
"""A `psutil.Process` is never confused with a later one of its id."""


class Family:
    """Make one before the command starts."""

    def __init__(self, run_log: str) -> None:
        self._run_log = run_log
        self._self = psutil.Process()
        # After `server & exec breaker run ...`, this process has children that are not the run's.
        self._has_strangers = bool(self._self.children())
        self._members: Processes = set()
        self._command = 0
        self._adopts = processes.adopt_orphans()
        self._earlier_ids = set(psutil.pids())

    def begin_with(self, pid: int) -> None:
        self._command = pid
        with contextlib.suppress(psutil.Error):
            self._members.add(psutil.Process(pid))

    def living(self) -> Processes:
        """Call it often: an orphan that is not adopted, and has cleared its variables, must be seen first."""
        if self._has_strangers:
            roots = {child for child in self._self.children() if self._run_log == _env(child).get(RUN_LOG)}
        else:
            roots = {self._self}
        found = _with_descendants([*roots, *self._members, *self._strays()]) - {self._self}
        for process in found:
            # The command's exit status is for whoever started it.
            if process.pid != self._command and not is_alive(process):
                with contextlib.suppress(psutil.Error):
                    process.wait(0)
        self._members = set(filter(is_alive, found))
        return self._members

    def of_session(self, pid: int, session: str) -> Processes:
        """A harness's process and its descendants.

        An orphan has lost its place in the tree. It is known by the session's id, in its environment.
        """
        members = self.living()
        if pid == self._command:
            return members
        parents = {member.pid for member in members}
        orphans = (each for each in members if each.pid != self._command and _parent_id(each) not in parents)
        roots = [each for each in orphans if session in _env(each).values()]
        return _with_descendants([*roots, *(each for each in members if each.pid == pid)]) & members

    def _strays(self) -> Iterator[psutil.Process]:
        """Where orphans are not adopted: the processes, new since the last look, that have the run's mark."""
        if self._adopts:
            return
        earlier, self._earlier_ids = self._earlier_ids, set(psutil.pids())
        for pid in self._earlier_ids - earlier:
            with contextlib.suppress(psutil.Error):
                if _env(process := psutil.Process(pid)).get(RUN_LOG) == self._run_log:
                    yield process


class Ending:
    """Asks processes to end, and in time kills what is left."""

    def __init__(self, find: Callable[[], Processes], now: float) -> None:
        self._find, self._began = find, now
        self.left = _without_notices(find())
        for process in self.left:
            with contextlib.suppress(psutil.Error):
                process.terminate()
                process.resume()  # a stopped process would not hear it

    def advance(self, now: float) -> bool:
        """Returns whether it is over. What is then `left` cannot be ended."""
        # What has started meanwhile is likely to be cleaning up, so it gets the same time.
        self.left = _without_notices(filter(is_alive, _with_descendants(self.left) | self._find()))
        if now - self._began >= PATIENCE_SECONDS:
            for process in self.left:
                with contextlib.suppress(psutil.Error):
                    process.kill()
        return not self.left or now - self._began >= 2 * PATIENCE_SECONDS


def is_alive(process: psutil.Process | int) -> bool:
    try:
        process = psutil.Process(process) if isinstance(process, int) else process
        return bool(process.is_running() and process.status() != psutil.STATUS_ZOMBIE)
    except psutil.Error:
        return False


def _without_notices(found: Iterable[psutil.Process]) -> Processes:
    """The notice of a halt is still on its way when the halted agent is ended."""
    inherited = os.environ.get(NOTICE)  # a notice's command may itself have started this run
    return {process for process in found if _env(process).get(NOTICE, inherited) == inherited}


def _with_descendants(roots: Iterable[psutil.Process]) -> Processes:
    found: Processes = set()
    for root in roots:
        if root not in found:
            with contextlib.suppress(psutil.Error):
                found |= {root, *root.children(recursive=True)}
    return found


def _parent_id(process: psutil.Process) -> int | None:
    try:
        return int(process.ppid())
    except psutil.Error:
        return None


def _env(process: psutil.Process) -> dict[str, str]:
    try:
        return dict(process.environ())
    except psutil.Error, OSError:
        return {}
