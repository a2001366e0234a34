"""The caps that all sessions share: the day's dollars, and each subscription's use."""

from collections.abc import Collection

from breaker import harnesses
from breaker.detect.budgets import PLAN_NOTICE_PCT
from breaker.engine.messages import way_on
from breaker.model.config import Config
from breaker.model.incidents import Detector, Scope
from breaker.model.times import format_time
from breaker.model.wording import dollars
from breaker.store import plan, roster
from breaker.views.layout import Line, Tone, labelled
from breaker.views.times import moment
from breaker.views.watching.burn import against

_WHERE_IT_IS_READ = "A subscription's use can be read only on Codex, and on Claude Code with the plugin."


def describe(config: Config, now: float, in_use: Collection[str], *, name_unread: bool = False) -> list[Line]:
    """`in_use` has the harnesses whose plan the person would expect to see.

    Those that give no reading are named if `name_unread`, or if a cap counts on one.
    """
    return [*labelled("Day", _day(config, now)), *labelled("Plan", _plan(config, now, in_use, name_unread))]


def as_json(config: Config, now: float, in_use: Collection[str]) -> dict[str, object]:
    """`plan.windows` is null for a harness that gives no reading."""
    windows = {
        harness: [
            {
                "minutes": each.minutes,
                "percent": each.percent,
                "resets": format_time(each.resets_at) if each.resets_at else None,
            }
            for each in plan.current(harness, now)
        ]
        for harness in harnesses.NAMES
    }
    return {
        "day": {"usd": round(roster.day(now).usd, 6), "limit_usd": _in_force(config.day_usd, config)},
        "plan": {
            "limit_percent": _in_force(config.plan_pct, config),
            "windows": {
                harness: each or None for harness, each in windows.items() if each or harness in in_use
            },
        },
    }


def _in_force(limit: float | None, config: Config) -> float | None:
    return limit if config.enabled(Detector.BUDGET) else None


def _day(config: Config, now: float) -> list[Line]:
    cap = _in_force(config.day_usd, config)
    day, unit = roster.day(now, cap), "in 24 hours, in all watched sessions"
    if not day.usd:
        return [
            Line(
                f"no spending counted in 24 hours{f'; the cap is {dollars(cap)}' if cap else ''}", Tone.QUIET
            )
        ]
    lines = [against(dollars(day.usd), day.usd, cap, dollars(cap or 0), unit, config)]
    if day.frees_at:
        text = f"In brake mode, calls are denied until {moment(day.frees_at, now)}."
        lines.append(Line(text, Tone.BAD, remedy=way_on(Scope.DAY)))
    return lines


def _plan(config: Config, now: float, in_use: Collection[str], name_unread: bool) -> list[Line]:
    limit, lines, unread = _in_force(config.plan_pct, config), [], []
    for harness in harnesses.NAMES:
        if not (windows := plan.current(harness, now)) and harness in in_use:
            unread.append(harness)
        for window in windows:
            text = f"{harness}: {window.percent:.0f}% of the {window.label} limit"
            text += f", resets {moment(window.resets_at, now)}" if window.resets_at else ""
            text += f" (cap {limit:g}%)" if limit else ""
            tone = Tone.WARNING if window.percent >= PLAN_NOTICE_PCT else Tone.PLAIN
            lines.append(Line(text, Tone.BAD if window.percent >= (limit or 100) else tone))
    missing = f"no reading from {' or '.join(unread)}" if unread else "no reading yet"
    if limit and (unread or not lines):
        text = f"{missing}, so the cap of {limit:g}% does not hold{' there' * bool(unread)}."
        lines.append(Line(f"{text} {_WHERE_IT_IS_READ}", Tone.WARNING))
    elif name_unread and unread:
        lines.append(Line(f"{missing}. {_WHERE_IT_IS_READ}", Tone.QUIET))
    return lines
