"""Token counts: of one message, or summed over many."""

import operator
from collections.abc import Iterable
from dataclasses import dataclass, fields
from typing import Any


@dataclass(slots=True)
class Tokens:
    input: int = 0
    """Without cache reads and writes."""
    output: int = 0
    cache_read: int = 0
    cache_write: int = 0
    cache_write_1h: int = 0
    """The part of `cache_write` that is kept for an hour."""
    thinking: int = 0
    """The part of `output` that was thinking."""
    web_searches: int = 0
    """No tokens, but billed with them."""

    @property
    def prompt(self) -> int:
        """Of one message, this is the size of the context."""
        return self.input + self.cache_read + self.cache_write

    @property
    def uncached(self) -> int:
        """What the token budgets count."""
        return self.input + self.output

    @property
    def total(self) -> int:
        return self.prompt + self.output

    def as_json(self) -> dict[str, int]:
        """The four counts that add up to the total, as commands print them."""
        return {name: getattr(self, name) for name in ("input", "output", "cache_read", "cache_write")}

    def __bool__(self) -> bool:
        return self.input + self.output + self.cache_read + self.cache_write + self.web_searches > 0

    def __add__(self, other: Tokens) -> Tokens:
        return Tokens(*map(operator.add, _counts(self), _counts(other), strict=True))

    def __sub__(self, other: Tokens) -> Tokens:
        return Tokens(*map(operator.sub, _counts(self), _counts(other), strict=True))

    def largest(self, other: Tokens) -> Tokens:
        """A message can be reported more than once, and its largest counts hold."""
        return Tokens(*map(max, _counts(self), _counts(other), strict=True))


_counts = operator.attrgetter(*(each.name for each in fields(Tokens)))


def sum_of(many: Iterable[Tokens]) -> Tokens:
    return Tokens(*map(sum, zip(*map(_counts, many), strict=True)))


def token_count(reported: Any) -> int:
    """A count from a transcript. One that no session can have raises ValueError, as a broken line does."""
    count = reported if type(reported) is int else int(reported or 0)
    if not 0 <= count < 10**13:
        raise ValueError("not a token count")
    return count
