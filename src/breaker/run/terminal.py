"""Keeping out from between the agent and its caller: signals and the exit status are passed on."""

import signal
import sys
from typing import NoReturn, Self

from breaker.system import console

_NAMES = "SIGINT", "SIGQUIT", "SIGTERM", "SIGHUP", "SIGUSR1", "SIGUSR2", "SIGBREAK"
_KILLED = 128
_FOR_THE_AGENT = {"SIGUSR1", "SIGUSR2"}
_FROM_KEYS = {"SIGINT", "SIGQUIT", "SIGBREAK"}


class Signals:
    """The signals sent to this process. Being in its group, the agent gets the keyboard's itself."""

    def __init__(self) -> None:
        known = [signal.Signals[name] for name in _NAMES if name in signal.Signals.__members__]
        # One that is ignored, as under nohup, has to stay so for the agent to inherit that.
        self._heard = [number for number in known if signal.getsignal(number) != signal.SIG_IGN]
        self._pending: list[int] = []
        self.interruption = 0
        """The first signal that asked for the end, whoever sent it."""

    def __enter__(self) -> Self:
        self._handlers = {number: signal.signal(number, self._note) for number in self._heard}
        return self

    def __exit__(self, *error: object) -> None:
        self.unblock()
        for number, handler in self._handlers.items():
            signal.signal(number, handler)

    def unblock(self) -> None:
        """Before a command starts, as it would inherit the mask that `wait` leaves."""
        console.release(self._heard)

    def wait(self, seconds: float) -> list[int]:
        """Sleep, and return the signals to pass on."""
        if heard := console.wait_for_signal(self._heard, seconds):
            self._receive(heard[0], typed=heard[1])
        pending, self._pending = self._pending, []
        return pending

    def _note(self, number: int, frame: object) -> None:
        self._receive(number, typed=console.handlers_hear_keys())

    def _receive(self, number: int, *, typed: bool) -> None:
        if signal.Signals(number).name not in _FOR_THE_AGENT:
            self.interruption = self.interruption or number
        if not (typed and _is_key(number)):
            self._pending.append(number)


def exit_as(status: int) -> NoReturn:
    """Below zero is the signal that the command died of."""
    # After Ctrl-C, a shell leaves its loop or script only if the command died of the signal.
    if status == -signal.SIGINT:
        signal.signal(signal.SIGINT, signal.SIG_DFL)
        signal.raise_signal(signal.SIGINT)
    sys.exit(shell_status(status))


def shell_status(status: int) -> int:
    return status if status >= 0 else _KILLED - status


def _is_key(number: int) -> bool:
    return signal.Signals(number).name in _FROM_KEYS
