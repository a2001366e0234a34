"""The main agent's recent signs of slipping, and their counts by the size of the context."""

from dataclasses import dataclass, field
from enum import StrEnum

from breaker.model.calls import Outcome
from breaker.model.events import KneeLookedUp, Nudged, Spent
from breaker.state.requests import Requests

WINDOW = 20
BUCKET_TOKENS = 10_000
_MAX_CURVES = 8


class Signal(StrEnum):
    """The values are their names in messages."""

    FAILED = "failed call"
    REPEATED = "repeated call"
    REREAD = "unchanged re-read"
    UNDID = "undone edit"
    FAILED_CHECK = "failed check"


WEIGHTS = {
    Signal.FAILED: 1,
    Signal.REPEATED: 1,
    Signal.REREAD: 0.5,
    Signal.UNDID: 2,
    Signal.FAILED_CHECK: 0.5,
}


@dataclass(kw_only=True)
class Curve:
    """Calls and their signals with one model and window."""

    model: str
    window: str
    """A label, such as 200k."""
    sessions: int = 0
    buckets: dict[str, list[float]] = field(default_factory=dict)
    """Calls and signal weight, by context size in units of `BUCKET_TOKENS`."""

    @property
    def name(self) -> str:
        return f"{self.model} {self.window}"

    def add(self, bucket: str, calls: float, weight: float) -> None:
        old_calls, old_weight = self.buckets.get(bucket, (0, 0))
        self.buckets[bucket] = [old_calls + calls, old_weight + weight]


@dataclass(kw_only=True)
class Fatigue:
    recent: list[list[Signal]] = field(default_factory=list)
    """The signals of each of the latest calls."""
    calls: int = 0
    context: int = 0
    billed_model: str = ""
    """For harnesses whose hooks name no model."""
    lookup: KneeLookedUp | None = None
    nudges: int = 0
    nudged_at: int = 0
    """`calls` at the last nudge."""
    advised: int = 0
    """How many of the nudges were for the price."""
    nudge: Nudged | None = None
    """The last one in the present context."""
    nudged_context: int = 0
    requests: Requests = field(default_factory=Requests)
    curves: dict[str, Curve] = field(default_factory=dict)
    """By name: what is still to be added to the user's curves."""

    def billed(self, spent: Spent) -> None:
        """Take in a request whose counts show the context."""
        self.context, self.billed_model = spent.tokens.prompt, spent.model
        self.requests.add(spent)

    def nudged(self, nudge: Nudged) -> None:
        self.nudges += 1
        self.advised += nudge.for_price
        self.nudge, self.nudged_at, self.nudged_context = nudge, self.calls, self.context

    def emptied(self) -> None:
        """The context was replaced."""
        self.context, self.recent, self.nudge = 0, [], None
        self.requests = Requests(first_context=self.requests.first_context)

    def record(self, outcome: Outcome, curve: Curve) -> None:
        """`curve` is an empty one for the model in use."""
        signals = [signal for signal in Signal if getattr(outcome, signal.name.lower())]
        self.recent = [*self.recent[1 - WINDOW :], signals]
        self.calls += 1
        if self.context and curve.model and (curve.name in self.curves or len(self.curves) < _MAX_CURVES):
            weight = sum(WEIGHTS[signal] for signal in signals)
            self.curves.setdefault(curve.name, curve).add(str(self.context // BUCKET_TOKENS), 1, weight)
