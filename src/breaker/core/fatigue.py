"""Signs that a long session is slipping, joined with how full its context is. The main agent's only."""

from __future__ import annotations

from breaker.core.events import Event
from breaker.lean.record import Record

TYPE_CHECKING = False
if TYPE_CHECKING:
    from breaker.core.config import Config
    from breaker.core.events import Result
    from breaker.core.state import Session

WINDOW = 20
MIN_CALLS = 10
MIN_SIGNALLED_CALLS = 3
MAX_PRESSURE = 2
NUDGE_SCORE = 0.35
BUCKET_TOKENS = 10_000
_MAX_CURVES = 8

# The field of a result's outcome, its weight, and its name in messages.
SIGNALS = (
    ("failed", 1.0, "failed call"),
    ("repeated", 1.0, "repeated call"),
    ("reread", 0.5, "unchanged re-read"),
    ("undid", 2.0, "undone edit"),
    ("failed_check", 0.5, "failed check"),
)

USUAL_WINDOW = 200_000
LONG_WINDOW = 1_000_000
_FAMILY_KNEES = {"opus": 120_000, "fable": 120_000, "haiku": 80_000}
_OTHER_KNEE = 100_000


class ContextSeen(Event):
    """The size of the context, where no transcript gives it."""

    tokens: int


class KneeLookedUp(Event):
    curve: str
    knee: int = 0
    """0 where none has been learned."""


class Nudged(Event):
    score: float
    shown: bool = True
    """False in observe mode."""


class Tallied(Event):
    """The session's counts so far have been added to the user's curves."""


class Fatigue(Record):
    recent: list[int] = []
    """For each of the latest calls, one bit per signal."""
    calls: int = 0
    context: int = 0
    billed_model: str = ""
    """For harnesses whose hooks name no model."""
    lookup: KneeLookedUp | None = None
    nudges: int = 0
    nudged_at: int = 0
    """`calls` at the last nudge."""
    tally: dict[str, dict[str, list[float]]] = {}
    """Calls and signal weight by curve and context bucket, since the last `Tallied`."""
    tallied: list[str] = []
    """The curves that this session is already counted in."""

    def record(self, result: Result, curve: str) -> None:
        signals = sum(getattr(result.outcome, signal[0]) << bit for bit, signal in enumerate(SIGNALS))
        self.recent = [*self.recent[1 - WINDOW :], signals]
        self.calls += 1
        if self.context and curve and (curve in self.tally or len(self.tally) < _MAX_CURVES):
            counts = self.tally.setdefault(curve, {}).setdefault(str(self.context // BUCKET_TOKENS), [0, 0])
            counts[:] = counts[0] + 1, counts[1] + _weight(signals)


class Reading(Record):
    score: float
    """From 0 to 1."""
    context: int
    knee: int
    knee_source: str
    """configured, learned or default."""
    calls: int
    """How many calls the signals are of."""
    signals: dict[str, int] = {}


def reading(session: Session, config: Config) -> Reading:
    state = session.fatigue
    knee, source = _knee(session, config)
    rate = sum(map(_weight, state.recent)) / max(len(state.recent), MIN_CALLS)
    counts = {name: sum(call >> bit & 1 for call in state.recent) for bit, (*_, name) in enumerate(SIGNALS)}
    return Reading(
        score=round(min(rate * min(state.context / knee, MAX_PRESSURE), 1.0), 3),
        context=state.context,
        knee=knee,
        knee_source=source,
        calls=len(state.recent),
        signals={name: count for name, count in counts.items() if count},
    )


def could_nudge(session: Session, config: Config) -> bool:
    """The conditions that need no knee."""
    state = session.fatigue
    return (
        state.context >= config.min_tokens
        and sum(map(bool, state.recent)) >= MIN_SIGNALLED_CALLS
        and state.nudges < config.max_nudges
        and (not state.nudges or state.calls - state.nudged_at >= config.cooldown_calls)
    )


def due(session: Session, config: Config) -> Reading | None:
    """The reading, if it calls for a nudge."""
    if not could_nudge(session, config):
        return None
    now = reading(session, config)
    enough_calls = now.calls >= MIN_CALLS or now.context > MAX_PRESSURE * now.knee
    return now if enough_calls and now.score >= NUDGE_SCORE else None


def curve_of(session: Session, config: Config) -> str:
    """What a knee is learned for: the model and its window, such as "claude-opus-4-6 200k"."""
    if not (model := _model(session).partition("[")[0].strip()[:100]):
        return ""
    thousands = round(_window(session, config) / 1000)
    return f"{model} {thousands}k" if thousands < 1000 else f"{model} {thousands / 1000:.2g}M"


def default_knee(model: str, window: int) -> int:
    """A window five times as large does not keep a model sharp five times as long: hence the root."""
    knee = next((knee for family, knee in _FAMILY_KNEES.items() if family in model.lower()), _OTHER_KNEE)
    share = window / USUAL_WINDOW
    return max(int(round(knee * min(share, share**0.5), -3)), 1)


def _knee(session: Session, config: Config) -> tuple[int, str]:
    if config.knee_tokens:
        return config.knee_tokens, "configured"
    lookup = session.fatigue.lookup
    if lookup and lookup.knee and lookup.curve == curve_of(session, config):
        return lookup.knee, "learned"
    return default_knee(_model(session), _window(session, config)), "default"


def _model(session: Session) -> str:
    return session.model or session.fatigue.billed_model


def _window(session: Session, config: Config) -> int:
    is_long = "[1m]" in session.model or session.fatigue.context > USUAL_WINDOW
    return config.context_window or session.window or (LONG_WINDOW if is_long else USUAL_WINDOW)


def _weight(signals: int) -> float:
    return sum(weight for bit, (_, weight, _) in enumerate(SIGNALS) if signals >> bit & 1) if signals else 0
