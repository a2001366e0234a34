"""Every key of config.json: the `Config` field that it sets, and the values that it takes."""

from __future__ import annotations

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable
    from typing import Any

    Rule = tuple[str, Callable[[Any], bool]]
    """What is expected, in words, and the test for it."""

_LARGEST = 10**15
_PRICE_FIELDS = {"input", "output", "cacheRead", "cacheWrite"}


def _one_of(*choices: str) -> Rule:
    return " or ".join(f'"{choice}"' for choice in choices), lambda value: value in choices


def _whole(least: int, most: int = _LARGEST) -> Rule:
    span = f"of at least {least}" if most == _LARGEST else f"from {least} to {most}"
    return f"a whole number {span}", lambda value: type(value) is int and least <= value <= most


def _or_null(rule: Rule) -> Rule:
    return f"{rule[0]}, or null", lambda value: value is None or rule[1](value)


def _is_amount(value: Any) -> bool:
    return type(value) in (int, float) and 0 <= value <= _LARGEST


def _is_price(price: Any) -> bool:
    return (
        isinstance(price, dict)
        and {"input", "output"} <= price.keys() <= _PRICE_FIELDS
        and all(map(_is_amount, price.values()))
    )


_FLAG: Rule = "true or false", lambda value: isinstance(value, bool)
_LIMIT = _or_null(_whole(1))
_DOLLARS: Rule = "a number above 0", lambda value: _is_amount(value) and value > 0
_PERCENT: Rule = "a number from 0 to 100", lambda value: _is_amount(value) and value <= 100
_REPO: Rule = '"OWNER/NAME"', lambda value: isinstance(value, str) and value.count("/") == 1
_PATTERNS: Rule = (
    'a list of patterns, such as ["kubectl get *"]',
    lambda value: isinstance(value, list) and all(isinstance(item, str) for item in value),
)
_PRICES: Rule = (
    'dollars per million tokens by model, such as {"my-model": {"input": 3, "output": 15, "cacheRead": 0.3}}',
    lambda value: isinstance(value, dict) and all(map(_is_price, value.values())),
)

KEYS: dict[str, tuple[str, Rule]] = {
    "preset": ("preset", _one_of("assisted", "unattended")),
    "mode": ("mode", _one_of("warn", "brake")),
    "strict": ("strict", _FLAG),
    "thresholds.repeatCount": ("repeat_count", _whole(2)),
    "thresholds.repeatWindow": ("repeat_window", _whole(2)),
    "thresholds.failCount": ("fail_count", _whole(1)),
    "thresholds.noProgress": ("no_progress", _whole(1)),
    "thresholds.runawayCalls": ("runaway_calls", _whole(1)),
    "thresholds.runawayMs": ("runaway_ms", _whole(1)),
    "ignore": ("ignore", _PATTERNS),
    "budget.sessionTokens": ("session_tokens", _LIMIT),
    "budget.turnTokens": ("turn_tokens", _LIMIT),
    "budget.sessionUsd": ("session_usd", _or_null(_DOLLARS)),
    "budget.turnCalls": ("turn_calls", _LIMIT),
    "budget.softPct": ("soft_pct", _PERCENT),
    "prices": ("prices", _PRICES),
    **{f"enabled.D{number}": (f"D{number}", _FLAG) for number in range(1, 7)},
    "anchor.enabled": ("anchor_enabled", _FLAG),
    "anchor.everyNPrompts": ("anchor_every", _whole(1)),
    "fatigue.mode": ("fatigue_mode", _one_of("suggest", "observe", "auto")),
    "fatigue.minTokens": ("min_tokens", _whole(0)),
    "fatigue.kneeTokens": ("knee_tokens", _LIMIT),
    "fatigue.contextWindow": ("context_window", _LIMIT),
    "fatigue.cooldownCalls": ("cooldown_calls", _whole(0)),
    "fatigue.maxNudges": ("max_nudges", _whole(0)),
    "retentionDays": ("retention_days", _whole(1)),
    "share.repo": ("share_repo", _or_null(_REPO)),
}

SECTIONS = {key.partition(".")[0] for key in KEYS if "." in key}

VARIABLES = {
    "BREAKER_MODE": "fatigue.mode",
    "BREAKER_MIN_TOKENS": "fatigue.minTokens",
    "BREAKER_KNEE_TOKENS": "fatigue.kneeTokens",
    "BREAKER_CONTEXT_WINDOW": "fatigue.contextWindow",
    # These two are set by `breaker run`.
    "BREAKER_RUN_MODE": "mode",
    "BREAKER_RUN_USD": "budget.sessionUsd",
}
