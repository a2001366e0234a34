"""The latest reading of a subscription's use. All sessions of a harness share it."""

from dataclasses import asdict

from breaker.model.events import PlanUsed, PlanWindow
from breaker.store import user_store


def save(harness: str, used: PlanUsed) -> None:
    """A resumed session's transcript holds old readings too."""
    kept = user_store.get(f"plan {harness}", None)
    if not kept or kept["at"] <= used.at:
        user_store.put(f"plan {harness}", None, asdict(used))


def current(harness: str, now: float) -> list[PlanWindow]:
    """Those that have not started again since."""
    kept = user_store.get(f"plan {harness}", None) or {"windows": []}
    windows = (PlanWindow(**window) for window in kept["windows"])
    return [each for each in windows if now < (each.resets_at or kept["at"] + 60 * each.minutes)]
