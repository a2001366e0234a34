"""Signals and the terminal."""

import os
import signal
import sys
import time
from collections.abc import Collection, Iterator
from contextlib import contextmanager, nullcontext


def wait_for_signal(heard: Collection[int], seconds: float) -> tuple[int, bool] | None:
    """Sleep. On Linux a signal ends that, and is returned with whether a key sent it.

    They then stay blocked until `release`. Elsewhere they go to their handlers.
    """
    if sys.platform != "linux":
        time.sleep(seconds)
        return None
    signal.pthread_sigmask(signal.SIG_BLOCK, heard)
    info = signal.sigtimedwait(heard, seconds)
    # A code above 0 means that the kernel sent it, and not a process.
    return (info.si_signo, info.si_code > 0) if info and info.si_signo in heard else None


def release(heard: Collection[int]) -> None:
    if sys.platform == "linux":
        signal.pthread_sigmask(signal.SIG_UNBLOCK, heard)


def deafen_thread() -> None:
    """Leave all signals to the main thread."""
    if sys.platform != "win32":
        signal.pthread_sigmask(signal.SIG_BLOCK, signal.valid_signals())


def handlers_hear_keys() -> bool:
    """Whether a signal that reaches a handler is taken to be the keyboard's, which children get too."""
    if sys.platform == "win32":
        return True  # it has no other kind
    return sys.platform != "linux" and any(map(os.isatty, (0, 1, 2)))


if sys.platform == "win32":
    settings_kept = nullcontext
else:
    import termios

    @contextmanager
    def settings_kept() -> Iterator[None]:
        """An agent that is killed cannot take its terminal out of raw mode."""
        saved = termios.tcgetattr(0) if _in_foreground() else None
        try:
            yield
        finally:
            if saved and _in_foreground():  # from the background, this would stop the process
                termios.tcsetattr(0, termios.TCSANOW, saved)

    def _in_foreground() -> bool:
        try:
            return os.tcgetpgrp(0) == os.getpgrp()
        except OSError:
            return False
