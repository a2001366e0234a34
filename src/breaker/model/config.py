"""Every setting, declared once: its key in config.json, its default, its values, and which are tighter."""

from collections.abc import Callable
from dataclasses import dataclass, field, fields
from enum import StrEnum, auto
from typing import Any, NamedTuple

from breaker.model.incidents import Detector

Prices = dict[str, dict[str, float]]
"""By model: dollars per million `input`, `output`, `cacheRead` and `cacheWrite` tokens."""
Values = dict[str, Any]
"""Settings by their dotted keys."""

_LARGEST = 10**15
_PRICE_FIELDS = {"input", "output", "cacheRead", "cacheWrite"}


class Preset(StrEnum):
    ASSISTED = auto()
    UNATTENDED = auto()


class Mode(StrEnum):
    WARN = auto()
    BRAKE = auto()


class FatigueMode(StrEnum):
    SUGGEST = auto()
    OBSERVE = auto()
    AUTO = auto()


class Rule(NamedTuple):
    expected: str
    accepts: Callable[[Any], bool]
    convert: Callable[[Any], Any] = lambda value: value


class Setting(NamedTuple):
    key: str
    rule: Rule
    tighter: Callable[[Any, Any], Any] | None
    """For a limit: from the value in force and a new one, the one that protects more."""
    unattended: Any
    """Its value in that preset, where that differs."""
    name: str = ""
    """Of its field in `Config`."""


def _one_of(choices: type[StrEnum]) -> Rule:
    words = " or ".join(f'"{choice}"' for choice in choices)
    return Rule(words, lambda value: value in list(choices), choices)


def _whole(least: int) -> Rule:
    return Rule(f"a whole number of at least {least}", lambda n: type(n) is int and least <= n <= _LARGEST)


def _or_null(rule: Rule) -> Rule:
    return Rule(f"{rule.expected}, or null", lambda value: value is None or rule.accepts(value))


def _is_amount(value: Any) -> bool:
    return type(value) in (int, float) and 0 <= value <= _LARGEST


def _is_price(price: Any) -> bool:
    return (
        isinstance(price, dict)
        and {"input", "output"} <= price.keys() <= _PRICE_FIELDS
        and all(map(_is_amount, price.values()))
    )


_FLAG = Rule("true or false", lambda value: isinstance(value, bool))
_COUNT = _or_null(_whole(1))
_DOLLARS = _or_null(Rule("a number above 0", lambda value: _is_amount(value) and value > 0))
_PERCENT = Rule("a number from 0 to 100", lambda value: _is_amount(value) and value <= 100)
_REPO = _or_null(Rule('"OWNER/NAME"', lambda value: isinstance(value, str) and value.count("/") == 1))
_COMMAND = _or_null(Rule("a shell command", lambda value: isinstance(value, str) and "\0" not in value))
_PATTERNS = Rule(
    'a list of patterns, such as ["kubectl get *"]',
    lambda value: isinstance(value, list) and all(isinstance(item, str) for item in value),
)
_PRICES = Rule(
    'dollars per million tokens by model, such as {"my-model": {"input": 3, "output": 15, "cacheRead": 0.3}}',
    lambda value: isinstance(value, dict) and all(map(_is_price, value.values())),
)


def _lower(old: float | None, new: float | None) -> float | None:
    """None is no limit."""
    return min((limit for limit in (old, new) if limit is not None), default=None)


def _braking(old: Mode, new: Mode) -> Mode:
    return old if new == Mode.WARN else new


def _unattended(old: Preset, new: Preset) -> Preset:
    return old if new == Preset.ASSISTED else new


def _in_both(old: list[str], new: list[str]) -> list[str]:
    return [pattern for pattern in new if pattern in old]


def _as_before(old: Prices, new: Prices) -> Prices:
    """Whether a price is lower depends on the mix of tokens, so any change counts as loosening."""
    return old


def _setting(
    key: str,
    default: Any,
    rule: Rule,
    tighter: Callable[[Any, Any], Any] | None = None,
    unattended: Any = None,
) -> Any:
    metadata = {"setting": Setting(key, rule, tighter, unattended)}
    if isinstance(default, list | dict):
        return field(default_factory=default.copy, metadata=metadata)
    return field(default=default, metadata=metadata)


@dataclass(kw_only=True)
class Config:
    """docs/configuration.md says what each means. The defaults are the assisted preset."""

    preset: Preset = _setting("preset", Preset.ASSISTED, _one_of(Preset), _unattended)
    mode: Mode = _setting("mode", Mode.WARN, _one_of(Mode), _braking, unattended=Mode.BRAKE)
    strict: bool = _setting("strict", False, _FLAG, max)

    repeat_count: int = _setting("thresholds.repeatCount", 5, _whole(2), min, unattended=4)
    repeat_window: int = _setting("thresholds.repeatWindow", 8, _whole(2), max)
    fail_count: int = _setting("thresholds.failCount", 4, _whole(1), min, unattended=3)
    no_progress: int = _setting("thresholds.noProgress", 15, _whole(1), min, unattended=10)
    runaway_calls: int = _setting("thresholds.runawayCalls", 40, _whole(1), min, unattended=30)
    runaway_ms: int = _setting("thresholds.runawayMs", 900_000, _whole(1), min, unattended=600_000)
    ignore: list[str] = _setting("ignore", [], _PATTERNS, _in_both)

    session_tokens: int | None = _setting("budget.sessionTokens", 30_000_000, _COUNT, _lower)
    turn_tokens: int | None = _setting("budget.turnTokens", 10_000_000, _COUNT, _lower)
    session_usd: float | None = _setting("budget.sessionUsd", 300, _DOLLARS, _lower)
    day_usd: float | None = _setting("budget.dayUsd", 500, _DOLLARS, _lower)
    plan_pct: float | None = _setting("budget.planPct", None, _or_null(_PERCENT), _lower)
    turn_calls: int | None = _setting("budget.turnCalls", 2000, _COUNT, _lower)
    soft_pct: float = _setting("budget.softPct", 70, _PERCENT)
    prices: Prices = _setting("prices", {}, _PRICES, _as_before)

    detect_repeat: bool = _setting("enabled.D1", True, _FLAG, max)
    detect_repeated_failure: bool = _setting("enabled.D2", True, _FLAG, max)
    detect_no_progress: bool = _setting("enabled.D3", True, _FLAG, max)
    detect_runaway: bool = _setting("enabled.D4", True, _FLAG, max)
    detect_budget: bool = _setting("enabled.D5", True, _FLAG, max)
    detect_thinking: bool = _setting("enabled.D6", True, _FLAG, max)

    anchor_enabled: bool = _setting("anchor.enabled", True, _FLAG)
    anchor_every: int = _setting("anchor.everyNPrompts", 5, _whole(1))

    fatigue_mode: FatigueMode = _setting("fatigue.mode", FatigueMode.SUGGEST, _one_of(FatigueMode))
    min_tokens: int = _setting("fatigue.minTokens", 40_000, _whole(0))
    knee_tokens: int | None = _setting("fatigue.kneeTokens", None, _COUNT)
    context_window: int | None = _setting("fatigue.contextWindow", None, _COUNT)
    cooldown_calls: int = _setting("fatigue.cooldownCalls", 25, _whole(0))
    max_nudges: int = _setting("fatigue.maxNudges", 3, _whole(0))

    notify_command: str | None = _setting("notify.command", None, _COMMAND)
    retention_days: int = _setting("retentionDays", 30, _whole(1))
    share_repo: str | None = _setting("share.repo", None, _REPO)

    paused: bool = False
    """Record, but say and deny nothing. It is set by `breaker pause`, and by no file."""
    run_usd: float | None = None
    """The cap on all the sessions of a `breaker run`."""
    allowed: list[str] = field(default_factory=list)
    """From `breaker allow`: patterns as in `ignore`, and the keys of single calls."""

    def value(self, key: str) -> Any:
        return getattr(self, SETTINGS[key].name)

    def enabled(self, detector: Detector) -> bool:
        key = f"enabled.{detector}"
        return key not in SETTINGS or self.value(key)


SETTINGS: dict[str, Setting] = {
    each.metadata["setting"].key: each.metadata["setting"]._replace(name=each.name)
    for each in fields(Config)
    if each.metadata
}
USER_ONLY = ("notify.command",)
"""A project must not be able to make breaker run anything."""
SECTIONS = {key.partition(".")[0] for key in SETTINGS if "." in key}
UNATTENDED: Values = {key: each.unattended for key, each in SETTINGS.items() if each.unattended is not None}


def resolve(values: Values) -> Config:
    """These values, over those of their preset."""
    preset = UNATTENDED if values.get("preset") == Preset.UNATTENDED else {}
    return Config(
        **{SETTINGS[key].name: SETTINGS[key].rule.convert(value) for key, value in (preset | values).items()}
    )
