"""What an agent has done to files in this turn: its changes, and the lines that it has paged through."""

from dataclasses import dataclass, field
from enum import StrEnum, auto
from typing import Any

from breaker.model.calls import Call
from breaker.model.hashes import digest


class Edit(StrEnum):
    FIRST = auto()
    FURTHER = auto()
    REWRITE = auto()
    """It replaces what the agent wrote itself, or goes back to the same spot."""


_MAX_CHANGES = 40
_MAX_WRITTEN = 100
_MAX_FILES = 8
_MAX_RANGES = 8


@dataclass(kw_only=True)
class Files:
    changes: list[str] = field(default_factory=list)
    latest: dict[str, str] = field(default_factory=dict)
    """By file: its last change."""
    returns: dict[str, list[int]] = field(default_factory=dict)
    """By `swing`: the calls that went back to an earlier state, since the last new change."""
    paged: dict[str, list[list[int]]] = field(default_factory=dict)
    """By file: the ranges of lines read since anything else was done."""
    written: list[str] = field(default_factory=list)
    """The latest of `Call.adds` and `Call.spot`."""

    def goes_back(self, call: Call) -> bool:
        if call.whole:
            return call.change in self.changes and self.latest.get(file_of(call)) not in (None, call.change)
        return call.reverses in self.changes

    def is_new(self, call: Call) -> bool:
        return call.change not in self.changes and not self.goes_back(call)

    def has_changed(self, call: Call) -> bool:
        return file_of(call) in self.latest

    def place(self, call: Call) -> Edit | None:
        if not call.paths:
            return None
        if not self.has_changed(call):
            return Edit.FIRST
        own_lines = call.whole or any(line in self.written for line in (call.spot, *call.removes))
        return Edit.REWRITE if own_lines else Edit.FURTHER

    def returns_like(self, call: Call) -> list[int]:
        return self.returns.get(_swing(call), [])

    def change(self, call: Call) -> None:
        if self.goes_back(call):
            _put(self.returns, _swing(call), [*self.returns_like(call), call.number][-_MAX_CHANGES:])
        elif self.is_new(call):
            self.returns = {}
        self.changes = [*(each for each in self.changes if each != call.change), call.change][-_MAX_CHANGES:]
        if call.adds or call.spot:
            self.written = [*self.written, *call.adds, *filter(None, [call.spot])][-_MAX_WRITTEN:]
        _put(self.latest, file_of(call), call.change)

    def covers(self, call: Call) -> bool:
        first, last = call.lines
        return any(start <= first and last <= end for start, end in self.paged.get(file_of(call), []))

    def page(self, call: Call) -> bool:
        """Take in a partial read, and say whether all of its lines had been read."""
        if self.covers(call):
            return True
        (first, last), ranges = call.lines, self.paged.get(file_of(call), [])
        joined = [each for each in ranges if each[0] <= last + 1 and first <= each[1] + 1]
        merged = [min([first, *(each[0] for each in joined)]), max([last, *(each[1] for each in joined)])]
        _put(
            self.paged,
            file_of(call),
            [*(each for each in ranges if each not in joined), merged][-_MAX_RANGES:],
        )
        return False


def file_of(call: Call) -> str:
    return digest(*call.paths)


def _swing(call: Call) -> str:
    """Equal for an edit and its reverse, and for all writes of one file."""
    return file_of(call) if call.whole else min(call.change, call.reverses)


def _put(table: dict[str, Any], key: str, value: object) -> None:
    table.pop(key, None)
    table[key] = value
    if len(table) > _MAX_FILES:
        del table[next(iter(table))]
