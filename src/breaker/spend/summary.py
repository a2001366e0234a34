"""A session in a few numbers: what audits list, and what outlives a pruned journal."""

from collections import Counter, defaultdict
from collections.abc import Container, Iterable, Iterator
from dataclasses import dataclass, field, replace

from breaker.model import episodes, events
from breaker.model.config import Prices
from breaker.model.incidents import Action
from breaker.model.tokens import Tokens, sum_of
from breaker.spend.prices import cost_of

SLOT_SECONDS = 900
"""Every time zone's midnight falls on a quarter of an hour."""


@dataclass(kw_only=True)
class Spend:
    """What one agent spent on one model."""

    model: str = ""
    agent: str = ""
    messages: int = 0
    tokens: Tokens = field(default_factory=Tokens)
    usd: float | None = None
    """None if no message had a price."""


@dataclass(kw_only=True)
class Summary:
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
    spend: list[Spend] = field(default_factory=list)
    usd_by_slot: dict[str, float] = field(default_factory=dict)
    """By the quarter of an hour since the epoch."""
    usd_by_cause: dict[str, float] = field(default_factory=dict)
    """Only of what a pruned journal held. While there are files, `audit.causes` reads them."""
    watched: bool = False
    """breaker's hooks ran in it."""
    incidents: dict[str, int] = field(default_factory=dict)
    """Episodes by detector."""
    halted: bool = False

    @property
    def total(self) -> Spend:
        return add_up(self.spend)

    def usd_since(self, start: float) -> float:
        """To the quarter of an hour."""
        return sum(usd for slot, usd in self.usd_by_slot.items() if int(slot) >= start // SLOT_SECONDS)

    @property
    def unpriced(self) -> list[str]:
        return sorted({spend.model for spend in self.spend if spend.usd is None})


def add_up(spends: Iterable[Spend]) -> Spend:
    total = Spend()
    for spend in spends:
        total.messages += spend.messages
        total.tokens += spend.tokens
        if spend.usd is not None:
            total.usd = (total.usd or 0.0) + spend.usd
    return total


def grouped(spends: Iterable[Spend], name: str) -> dict[str, list[Spend]]:
    """By `model` or `agent`, the dearest first."""
    groups: dict[str, list[Spend]] = {}
    for spend in spends:
        groups.setdefault(getattr(spend, name), []).append(spend)
    return dict(sorted(groups.items(), key=lambda group: -(add_up(group[1]).usd or 0)))


def joined(first: Summary, later: Summary) -> Summary:
    """Two parts of one session that have no message in common."""
    return replace(
        first,
        ended=max(first.ended, later.ended),
        model=later.model or first.model,
        goal=first.goal or later.goal,
        calls=first.calls + later.calls,
        peak_context=max(first.peak_context, later.peak_context),
        spend=first.spend + later.spend,
        usd_by_slot=summed(first.usd_by_slot, later.usd_by_slot),
        usd_by_cause=summed(first.usd_by_cause, later.usd_by_cause),
        incidents=summed(first.incidents, later.incidents),
        halted=first.halted or later.halted,
    )


def summed[Number: (int, float)](one: dict[str, Number], other: dict[str, Number]) -> dict[str, Number]:
    return {key: one.get(key, 0) + other.get(key, 0) for key in {**one, **other}}


class Tally:
    """Sums up a session's events. `copied` has the messages that belong to an earlier session."""

    def __init__(self, copied: Container[str] = ()) -> None:
        self._messages: dict[str | int, events.Spent] = {}
        self._summary = Summary()
        self._copied = copied
        self._copying: set[str] = set()
        self._incidents: list[events.Incident] = []

    def add(self, event: events.Event) -> bool:
        """False if the event is a copy."""
        summary = self._summary
        if isinstance(event, events.Spent):
            if not self._add_message(event):
                return False
        elif event.agent in self._copying:
            return False
        elif isinstance(event, events.Attempted):
            summary.calls += 1
        elif isinstance(event, events.Opened):
            summary.harness, summary.session, summary.folder = event.harness, event.session, event.folder
        elif isinstance(event, events.Incident):
            self._incidents.append(event)
        elif isinstance(event, events.ModelSeen) and not event.agent:
            summary.model = event.model
        elif isinstance(event, events.Reset):
            return True  # it can come days later
        if event.at > summary.ended:
            summary.ended = event.at
        if event.at and not 0 < summary.started <= event.at:
            summary.started = event.at
        return True

    def priced(self, prices: Prices) -> Iterator[tuple[events.Spent, float | None]]:
        """Each message that used tokens, with its dollars."""
        for spent in self._messages.values():
            if spent.tokens:
                yield spent, cost_of(spent, prices)

    def summary(self, prices: Prices) -> Summary:
        tokens: dict[tuple[str, str], list[Tokens]] = defaultdict(list)
        dollars: dict[tuple[str, str], float] = defaultdict(float)
        by_slot: dict[float, float] = defaultdict(float)
        for spent, usd in self.priced(prices):
            key = spent.model, spent.agent
            tokens[key].append(spent.tokens)
            if usd is not None:
                dollars[key] += usd
                by_slot[(spent.at or self._summary.ended) // SLOT_SECONDS] += usd
        spend = [
            Spend(
                model=model,
                agent=agent,
                messages=len(each),
                tokens=sum_of(each),
                usd=dollars.get((model, agent)),
            )
            for (model, agent), each in tokens.items()
        ]
        started = self._summary.started or self._summary.ended
        return replace(
            self._summary,
            started=started,
            spend=spend,
            usd_by_slot={str(int(slot)): usd for slot, usd in by_slot.items() if usd},
            incidents=dict(Counter(episode[0].detector for episode in episodes.group(self._incidents))),
            halted=any(incident.action == Action.HALT for incident in self._incidents),
        )

    def _add_message(self, spent: events.Spent) -> bool:
        summary = self._summary
        if spent.message in self._copied:
            # The calls that follow are copies too, up to the agent's next message of its own.
            self._copying.add(spent.agent)
            if not self._messages:
                summary.started = 0.0
            return False
        self._copying.discard(spent.agent)
        first = self._messages.setdefault(spent.message or len(self._messages), spent)
        if first is not spent and first.tokens != spent.tokens:
            largest = first.tokens.largest(spent.tokens)
            self._messages[spent.message] = replace(first, tokens=largest)
        if not spent.agent:
            summary.model = spent.model or summary.model
            if not spent.summed and (context := spent.tokens.prompt) > summary.peak_context:
                summary.peak_context = context
        return True
