"""Incidents in words, the same in the log, a timeline and a replay."""

from collections import Counter
from collections.abc import Iterable
from itertools import groupby

from breaker.model.incidents import NAMES, Action
from breaker.views.layout import Tone

_DONE: dict[str, str] = {Action.WARN: "warned", Action.DENY: "denied", Action.HALT: "halted"}
_RUNS_SHOWN = 6


def detector_name(code: str) -> str:
    return f"{code} {NAMES.get(code, '')}".rstrip()


def what_was_done(actions: Iterable[str], *, partial: bool = False) -> str:
    """Such as "denied 2 times, halted". With `partial`, there may have been more of the first."""
    steps = [
        _DONE.get(action, action) + f" {times:,} times{' or more' * (partial and not index)}" * (times > 1)
        for index, (action, times) in enumerate(Counter(actions).items())
    ]
    return ", ".join(steps)


def tone_of(action: str) -> Tone:
    return Tone.WARNING if action == Action.WARN else Tone.BAD


def call_numbers(calls: Iterable[int]) -> str:
    """Such as "calls 1-3, 7"."""
    numbers = sorted(set(calls))
    runs = [
        [number for _, number in run]
        for _, run in groupby(enumerate(numbers), key=lambda pair: pair[1] - pair[0])
    ]
    parts = [f"{run[0]}-{run[-1]}" if len(run) > 1 else str(run[0]) for run in runs]
    if len(parts) > _RUNS_SHOWN:
        parts[_RUNS_SHOWN - 2 : -1] = ["…"]
    return f"{'calls' if len(numbers) > 1 else 'call'} {', '.join(parts)}"
