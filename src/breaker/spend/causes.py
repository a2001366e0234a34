"""What the dollars went on. Each request is split on its own, so the parts add up to the total."""

from collections.abc import Container, Iterable, Iterator, Mapping
from dataclasses import dataclass, replace
from enum import StrEnum, auto

from breaker.model import events
from breaker.model.calls import Kind, Status
from breaker.model.config import Prices
from breaker.model.incidents import Action, Scope
from breaker.model.tokens import Tokens
from breaker.spend.prices import cost_of
from breaker.spend.summary import Summary, Tally, summed

_SMALLEST_MISS = 4096
"""A cache works in blocks, so the last few thousand tokens of a prompt are often not in it."""
_SHRUNK = 0.9
"""A prompt under this share of the last one is a new context, as after a compaction."""


class Cause(StrEnum):
    NEW_WORK = auto()
    REREADING_CONTEXT = auto()
    CACHE_MISSES = auto()
    WAITING = auto()
    LOOPS = auto()


Split = dict[str, float]
"""Dollars by `Cause`."""


@dataclass
class _Call:
    at: float
    agent: str
    messages_before: int
    cause: Cause


class CauseTally(Tally):
    """It needs events that the engine has applied, as only those say which calls were wasted."""

    def __init__(self, copied: Container[str] = ()) -> None:
        super().__init__(copied)
        self._calls: list[_Call] = []
        self._numbered: dict[tuple[str, int], _Call] = {}

    def add(self, event: events.Event) -> bool:
        if not super().add(event):
            return False
        match event:
            case events.Attempted(call=call):
                cause = Cause.WAITING if call.kind == Kind.WAIT or call.sleeps else Cause.NEW_WORK
                self._calls.append(_Call(event.at, event.agent, len(self._messages), cause))
                self._numbered[event.agent, call.number] = self._calls[-1]
            case events.Finished(result=result):
                if result.status == Status.DENIED or (result.outcome and result.outcome.wasted):
                    self._wasted(event.agent, event.call.number)
            case events.Incident(scope=Scope.LOOP, action=Action.DENY | Action.HALT):
                self._wasted(event.agent, event.call)  # it may get no result
        return True

    def splits(self, prices: Prices) -> Iterator[tuple[events.Spent, Split]]:
        """Each message that has a price, with its dollars by cause."""
        made = self._causes_of_calls()
        contexts: dict[tuple[str, str], int] = {}
        for index, spent in enumerate(self._messages.values()):
            if not spent.tokens or (usd := cost_of(spent, prices)) is None:
                continue
            last_context = 0
            if not spent.summed:
                last_context = contexts.get((spent.agent, spent.model), 0)
                contexts[spent.agent, spent.model] = spent.tokens.prompt
            causes = made.get(index)
            if causes and Cause.NEW_WORK not in causes:
                yield spent, {Cause.LOOPS if Cause.LOOPS in causes else Cause.WAITING: usd}
            else:
                yield spent, _split(spent, usd, last_context, prices)

    def split(self, prices: Prices) -> Split:
        return added(split for _, split in self.splits(prices))

    def _wasted(self, agent: str, number: int) -> None:
        if (call := self._numbered.get((agent, number))) and call.cause is Cause.NEW_WORK:
            call.cause = Cause.LOOPS

    def _causes_of_calls(self) -> dict[int, set[Cause]]:
        """By the index of the message that made them: their agent's last before them.

        Times decide, as a hook may find a message in the transcript only after its calls.
        """
        course: list[tuple[float, float, events.Spent | _Call]] = [
            *((spent.at, index, spent) for index, spent in enumerate(self._messages.values())),
            *((call.at, call.messages_before - 0.5, call) for call in self._calls),
        ]
        latest: dict[str, int] = {}
        made: dict[int, set[Cause]] = {}
        for _, index, item in sorted(course, key=lambda entry: entry[:2]):
            if isinstance(item, events.Spent):
                latest[item.agent] = int(index)
            elif item.agent in latest:
                made.setdefault(latest[item.agent], set()).add(item.cause)
        return made


def added(splits: Iterable[Split]) -> Split:
    total: Split = {}
    for split in splits:
        total = summed(total, split)
    return total


def from_totals(summary: Summary) -> Split:
    """Where only a session's token counts are left. They show the cache reads, and no other cause."""
    reads = (
        (cost_of(events.Spent(model=spend.model, tokens=Tokens(cache_read=1)), {}) or 0)
        * spend.tokens.cache_read
        for spend in summary.spend
        if spend.usd
    )
    return fitted({Cause.REREADING_CONTEXT: sum(reads)}, summary.total.usd or 0)


def fitted(split: Mapping[str, float], usd: float) -> Split:
    """Every cause, adding up to `usd`. What no other cause explains is new work."""
    others = {cause: split.get(cause, 0.0) for cause in Cause if cause is not Cause.NEW_WORK}
    explained = sum(others.values())
    scale = usd / explained if explained > usd else 1
    return {Cause.NEW_WORK: max(usd - explained, 0.0)} | {
        cause: part * scale for cause, part in others.items()
    }


def _split(spent: events.Spent, usd: float, last_context: int, prices: Prices) -> Split:
    """Each part is the difference of two bills for a prompt of this size, so tiers and surcharges hold."""
    tokens = spent.tokens

    def bill(counts: Tokens) -> float:
        return cost_of(replace(spent, tokens=counts), prices) or 0.0

    missed = min(last_context, tokens.prompt) - tokens.cache_read
    if missed < _SMALLEST_MISS or tokens.prompt < _SHRUNK * last_context:
        missed = 0
    rereading = misses = 0.0
    if old := tokens.cache_read + missed:
        rereading = (bill(Tokens(cache_read=tokens.prompt)) - bill(Tokens())) * old / tokens.prompt
    if missed:
        misses = max(usd - bill(_as_hit(tokens, missed)), 0.0)
    return fitted({Cause.REREADING_CONTEXT: rereading, Cause.CACHE_MISSES: misses}, usd)


def _as_hit(tokens: Tokens, missed: int) -> Tokens:
    """The counts, had the cache held those tokens."""
    written = max(tokens.cache_write - missed, 0)
    return replace(
        tokens,
        cache_read=tokens.cache_read + missed,
        cache_write=written,
        cache_write_1h=min(tokens.cache_write_1h, written),
        input=tokens.input - max(missed - tokens.cache_write, 0),
    )
