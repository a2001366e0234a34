"""Signs that a long session is slipping, joined with how full its context is. The main agent's only."""

from dataclasses import dataclass, field

from breaker.model.config import Config
from breaker.state.fatigue import WEIGHTS, Signal
from breaker.state.session import USUAL_WINDOW, Session

MIN_CALLS = 10
MIN_SIGNALLED_CALLS = 3
MAX_PRESSURE = 2
NUDGE_SCORE = 0.35

_FAMILY_KNEES = {"opus": 120_000, "fable": 120_000, "haiku": 80_000}
_OTHER_KNEE = 100_000


@dataclass(kw_only=True)
class Reading:
    score: float
    """From 0 to 1."""
    context: int
    knee: int
    knee_source: str
    """configured, learned or default."""
    calls: int
    """How many calls the signals are of."""
    signals: dict[Signal, int] = field(default_factory=dict)


def reading(session: Session, config: Config) -> Reading:
    state = session.fatigue
    knee, source = _knee(session, config)
    signals = [signal for call in state.recent for signal in call]
    rate = sum(WEIGHTS[signal] for signal in signals) / max(len(state.recent), MIN_CALLS)
    return Reading(
        score=round(min(rate * min(state.context / knee, MAX_PRESSURE), 1.0), 3),
        context=state.context,
        knee=knee,
        knee_source=source,
        calls=len(state.recent),
        signals={signal: signals.count(signal) for signal in Signal if signal in signals},
    )


def may_nudge(session: Session, config: Config) -> bool:
    """Nudges for fatigue and for the price share these limits."""
    state = session.fatigue
    return (
        state.context >= config.min_tokens
        and state.nudges < config.max_nudges
        and (not state.nudges or state.calls - state.nudged_at >= config.cooldown_calls)
    )


def could_nudge(session: Session, config: Config) -> bool:
    """The conditions that need no knee. Who has heard a context's price needs no second reason."""
    state = session.fatigue
    return (
        may_nudge(session, config)
        and sum(map(bool, state.recent)) >= MIN_SIGNALLED_CALLS
        and not (state.nudge and state.nudge.for_price)
    )


def due(session: Session, config: Config) -> Reading | None:
    """The reading, if it calls for a nudge."""
    if not could_nudge(session, config):
        return None
    now = reading(session, config)
    enough_calls = now.calls >= MIN_CALLS or now.context > MAX_PRESSURE * now.knee
    return now if enough_calls and now.score >= NUDGE_SCORE else None


def default_knee(model: str, window: int) -> int:
    """A window five times as large does not keep a model sharp five times as long: hence the root."""
    knee = next((knee for family, knee in _FAMILY_KNEES.items() if family in model.lower()), _OTHER_KNEE)
    share = window / USUAL_WINDOW
    return max(int(round(knee * min(share, share**0.5), -3)), 1)


def _knee(session: Session, config: Config) -> tuple[int, str]:
    if config.knee_tokens:
        return config.knee_tokens, "configured"
    lookup = session.fatigue.lookup
    if lookup and lookup.knee and lookup.curve == session.new_curve(config).name:
        return lookup.knee, "learned"
    return default_knee(session.model_in_use, session.context_window(config)), "default"
