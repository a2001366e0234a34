"""The processes that a run started, directly or not, and how to end them all and no other."""

import contextlib
import ctypes
import sys
import time

import psutil

from breaker.session import RUN_LOG

PATIENCE_SECONDS = 5
_PR_SET_CHILD_SUBREAPER = 36
_POLL_SECONDS = 0.05


class Family:
    """Make one before the agent starts. A `psutil.Process` is never confused with a later one of its id."""

    def __init__(self, run_log: str) -> None:
        self._run_log = run_log
        self._self = psutil.Process()
        # After `server & exec breaker run ...`, this process has children that are not the run's.
        self._has_strangers = bool(self._self.children())
        self._members: set[psutil.Process] = set()
        self._agent = 0
        if sys.platform == "linux":  # orphans become this process's children, even from their own sessions
            ctypes.CDLL(None).prctl(_PR_SET_CHILD_SUBREAPER, *map(ctypes.c_ulong, (1, 0, 0, 0)))

    def begin_with(self, pid: int) -> None:
        self._agent = pid
        with contextlib.suppress(psutil.Error):
            self._members.add(psutil.Process(pid))

    def living(self) -> set[psutil.Process]:
        """Call it now and then: where orphans are not adopted, only those that were seen can be found."""
        roots = self._members | {child for child in self._self.children() if self._is_ours(child)}
        found: set[psutil.Process] = set()
        for root in sorted(roots, key=lambda process: process.pid):
            if root not in found:
                with contextlib.suppress(psutil.Error):
                    found |= {root, *root.children(recursive=True)}
        self._members = set(filter(self._is_alive, found))
        return self._members

    def end(self) -> list[int]:
        """Ask them all to end, then kill what is left. Returns the ids of any that cannot be ended."""
        for process in self.living():
            with contextlib.suppress(psutil.Error):
                process.terminate()
                process.resume()  # a stopped process would not hear it
        # What starts from now on is likely to be cleaning up, so it gets the same time.
        deadline = time.monotonic() + PATIENCE_SECONDS
        while self.living() and time.monotonic() < deadline:
            time.sleep(_POLL_SECONDS)
        while self.living() and time.monotonic() < deadline + PATIENCE_SECONDS:
            for process in self._members:
                with contextlib.suppress(psutil.Error):
                    process.kill()
            time.sleep(_POLL_SECONDS)
        return sorted(process.pid for process in self._members)

    def _is_ours(self, child: psutil.Process) -> bool:
        try:
            return not self._has_strangers or child.environ().get(RUN_LOG) == self._run_log
        except psutil.Error:
            return False

    def _is_alive(self, process: psutil.Process) -> bool:
        try:
            if process.status() != psutil.STATUS_ZOMBIE:
                return process.is_running()
            if process.pid != self._agent:  # the agent's exit status is for whoever started it
                process.wait(0)
        except psutil.Error:
            pass
        return False
