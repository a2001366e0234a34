"""A session in a few numbers: what audits list, and what outlives a pruned journal."""

from __future__ import annotations

from breaker.core import events
from breaker.core.prices import cost
from breaker.lean.record import Record

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Container, Iterable, Iterator, Mapping
    from typing import TypeVar

    Number = TypeVar("Number", int, float)
    Prices = Mapping[str, Mapping[str, float]]

TOKENS = ("input", "output", "cache_read", "cache_write")
_COUNTS = (*TOKENS, "cache_write_1h")
SLOT_SECONDS = 900
"""Every time zone's midnight falls on a quarter of an hour."""


class Spend(Record):
    """What one agent spent on one model."""

    model: str = ""
    agent: str = ""
    messages: int = 0
    input: int = 0
    output: int = 0
    cache_read: int = 0
    cache_write: int = 0
    usd: float | None = None
    """None if no message had a price."""

    @property
    def tokens(self) -> int:
        return self.input + self.output + self.cache_read + self.cache_write


class Summary(Record):
    harness: str = ""
    session: str = ""
    folder: str = ""
    started: float = 0.0
    ended: float = 0.0
    model: str = ""
    """The main agent's last."""
    goal: str = ""
    calls: int = 0
    peak_context: int = 0
    spend: list[Spend] = []
    usd_by_slot: dict[str, float] = {}
    """By the quarter of an hour since the epoch."""
    watched: bool = False
    """breaker's hooks ran in it."""
    incidents: dict[str, int] = {}
    """Episodes by detector."""
    halted: bool = False

    @property
    def total(self) -> Spend:
        return add_up(self.spend)

    @property
    def unpriced(self) -> list[str]:
        return sorted({spend.model for spend in self.spend if spend.usd is None})


def add_up(spends: Iterable[Spend]) -> Spend:
    total = Spend()
    for spend in spends:
        total.messages += spend.messages
        total.input += spend.input
        total.output += spend.output
        total.cache_read += spend.cache_read
        total.cache_write += spend.cache_write
        if spend.usd is not None:
            total.usd = (total.usd or 0.0) + spend.usd
    return total


def grouped(spends: Iterable[Spend], field: str) -> dict[str, list[Spend]]:
    """By `model` or `agent`, the dearest first."""
    groups: dict[str, list[Spend]] = {}
    for spend in spends:
        groups.setdefault(getattr(spend, field), []).append(spend)
    return dict(sorted(groups.items(), key=lambda group: -(add_up(group[1]).usd or 0)))


def joined(first: Summary, later: Summary) -> Summary:
    """Two parts of one session that have no message in common."""
    return first.but(
        ended=max(first.ended, later.ended),
        model=later.model or first.model,
        goal=first.goal or later.goal,
        calls=first.calls + later.calls,
        peak_context=max(first.peak_context, later.peak_context),
        spend=first.spend + later.spend,
        usd_by_slot=_summed(first.usd_by_slot, later.usd_by_slot),
        incidents=_summed(first.incidents, later.incidents),
        halted=first.halted or later.halted,
    )


def _summed(one: dict[str, Number], other: dict[str, Number]) -> dict[str, Number]:
    return {key: one.get(key, 0) + other.get(key, 0) for key in {**one, **other}}


class Tally:
    """Sums up a session's events. `copied` has the messages that belong to an earlier session."""

    def __init__(self, copied: Container[str] = ()) -> None:
        self._messages: dict[str | int, events.Spent] = {}
        self._summary = Summary()
        self._copied = copied
        self._copying: set[str] = set()
        self._episodes: set[tuple[str, str, str]] = set()

    def add(self, event: events.Event) -> bool:
        """False if the event is a copy."""
        summary = self._summary
        if isinstance(event, events.Spent):
            self._add_message(event)
        if event.agent in self._copying:
            return False
        if isinstance(event, events.Opened):
            summary.harness, summary.session, summary.folder = event.harness, event.session, event.folder
        elif isinstance(event, events.Attempted):
            summary.calls += 1
        elif isinstance(event, events.Trip):
            self._add_trip(event)
        elif isinstance(event, events.ModelSeen) and not event.agent:
            summary.model = event.model
        if event.at and not isinstance(event, events.Reset):  # that can come days later
            summary.started = min(summary.started or event.at, event.at)
            summary.ended = max(summary.ended, event.at)
        return True

    def priced(self, prices: Prices) -> Iterator[tuple[events.Spent, float | None]]:
        """Each message that used tokens, with its dollars."""
        for spent in self._messages.values():
            counts = spent.input, spent.output, spent.cache_read, spent.cache_write, spent.cache_write_1h
            if any(counts):
                yield spent, cost(spent.model, *counts, overrides=prices, at=spent.at)

    def summary(self, prices: Prices) -> Summary:
        parts: dict[tuple[str, str], list[Spend]] = {}
        by_slot: dict[str, float] = {}
        for spent, usd in self.priced(prices):
            part = Spend(messages=1, usd=usd, **{name: getattr(spent, name) for name in TOKENS})
            parts.setdefault((spent.model, spent.agent), []).append(part)
            if usd:
                slot = str(int((spent.at or self._summary.ended) // SLOT_SECONDS))
                by_slot[slot] = by_slot.get(slot, 0.0) + usd
        spend = [add_up(each).but(model=model, agent=agent) for (model, agent), each in parts.items()]
        started = self._summary.started or self._summary.ended
        return self._summary.but(started=started, spend=spend, usd_by_slot=by_slot)

    def _add_message(self, spent: events.Spent) -> None:
        summary = self._summary
        if spent.message in self._copied:
            # The calls that follow are copies too, up to the agent's next message of its own.
            self._copying.add(spent.agent)
            if not self._messages:
                summary.started = 0.0
            return
        self._copying.discard(spent.agent)
        first = self._messages.setdefault(spent.message or len(self._messages), spent)
        if first is not spent:
            for name in _COUNTS:
                if getattr(spent, name) > getattr(first, name):
                    first = self._messages[spent.message] = first.but(**{name: getattr(spent, name)})
        if not spent.agent:
            summary.model = spent.model or summary.model
            context = spent.input + spent.cache_read + spent.cache_write
            summary.peak_context = max(summary.peak_context, context)

    def _add_trip(self, trip: events.Trip) -> None:
        episode, incidents = (trip.agent, trip.detector, trip.episode), self._summary.incidents
        if episode not in self._episodes:
            self._episodes.add(episode)
            incidents[trip.detector] = incidents.get(trip.detector, 0) + 1
        if trip.action == "halt":  # the same trouble after a halt is another episode
            self._episodes.remove(episode)
            self._summary.halted = True
