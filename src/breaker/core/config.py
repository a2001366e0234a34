"""The settings that the engine runs on. The defaults are the assisted preset."""

from __future__ import annotations

from breaker.lean.record import Record

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any


class Config(Record):
    preset: str = "assisted"
    mode: str = "warn"
    """warn or brake."""
    strict: bool = False
    """Plain counting: every call counts, wasted or not."""
    paused: bool = False
    """Record, but say and deny nothing."""

    repeat_count: int = 5
    repeat_window: int = 8
    fail_count: int = 4
    no_progress: int = 15
    runaway_calls: int = 40
    runaway_ms: int = 900_000
    ignore: list[str] = []
    """Patterns, with `*` for any text, of commands and tools that the loop detectors skip."""

    session_tokens: int | None = 1_500_000
    turn_tokens: int | None = 300_000
    session_usd: float | None = 100
    turn_calls: int | None = 1000
    soft_pct: float = 70
    prices: dict[str, dict[str, float]] = {}
    """By model: dollars per million `input`, `output`, `cacheRead` and `cacheWrite` tokens."""

    D1: bool = True
    D2: bool = True
    D3: bool = True
    D4: bool = True
    D5: bool = True
    D6: bool = True

    anchor_enabled: bool = True
    anchor_every: int = 5

    fatigue_mode: str = "suggest"
    """observe, suggest or auto."""
    min_tokens: int = 40_000
    knee_tokens: int | None = None
    context_window: int | None = None
    cooldown_calls: int = 25
    max_nudges: int = 3

    retention_days: int = 30
    share_repo: str | None = None

    def enabled(self, detector: str) -> bool:
        return bool(getattr(self, detector))


PRESETS: dict[str, dict[str, Any]] = {
    "assisted": {},
    "unattended": {
        "mode": "brake",
        "repeat_count": 4,
        "fail_count": 3,
        "no_progress": 10,
        "runaway_calls": 30,
        "runaway_ms": 600_000,
        "session_tokens": 3_000_000,
        "turn_tokens": 500_000,
    },
}


def from_preset(preset: str = "assisted", **overrides: Any) -> Config:
    return Config(preset=preset, **PRESETS[preset] | overrides)
