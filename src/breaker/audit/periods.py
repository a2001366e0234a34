"""Dollars over time, by local day, week or month."""

from collections.abc import Iterable
from datetime import date, timedelta

from breaker.spend.summary import SLOT_SECONDS, Summary

_MAX_DAYS = 31
_MAX_WEEKS = 26
_MAX_MONTHS = 36


def spend_over_time(summaries: Iterable[Summary]) -> tuple[str, dict[date, float]]:
    """The unit, and the dollars of each period by its first day, with no period left out."""
    by_day: dict[date, float] = {}
    for summary in summaries:
        for slot, usd in summary.usd_by_slot.items():
            if int(slot) > 0:  # a transcript may have no times
                day = date.fromtimestamp(int(slot) * SLOT_SECONDS)
                by_day[day] = by_day.get(day, 0) + usd
    if not by_day:
        return "day", {}
    first, days = min(by_day), (max(by_day) - min(by_day)).days + 1
    limits = {"day": _MAX_DAYS, "week": 7 * _MAX_WEEKS, "month": 31 * _MAX_MONTHS}
    unit = next((unit for unit, limit in limits.items() if days <= limit), "year")
    periods: dict[date, float] = {}
    for day in (first + timedelta(offset) for offset in range(days)):
        start = _start(day, unit)
        periods[start] = periods.get(start, 0) + by_day.get(day, 0)
    return unit, periods


def _start(day: date, unit: str) -> date:
    if unit == "week":
        return day - timedelta(day.weekday())
    return day if unit == "day" else day.replace(day=1, month=day.month if unit == "month" else 1)
