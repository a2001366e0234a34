"""Dollars over time, by local day, week or month."""

from collections.abc import Iterable
from datetime import date, timedelta
from enum import StrEnum, auto

from breaker.spend.summary import SLOT_SECONDS, Summary


class Unit(StrEnum):
    DAY = auto()
    WEEK = auto()
    MONTH = auto()
    YEAR = auto()


_MAX_DAYS = {Unit.DAY: 31, Unit.WEEK: 26 * 7, Unit.MONTH: 36 * 31}


def spend_over_time(summaries: Iterable[Summary]) -> tuple[Unit, dict[date, float]]:
    """The unit, and the dollars of each period by its first day, with no period left out."""
    by_day: dict[date, float] = {}
    for summary in summaries:
        for slot, usd in summary.usd_by_slot.items():
            if int(slot) > 0:  # a transcript may have no times
                day = date.fromtimestamp(int(slot) * SLOT_SECONDS)
                by_day[day] = by_day.get(day, 0) + usd
    if not by_day:
        return Unit.DAY, {}
    first, days = min(by_day), (max(by_day) - min(by_day)).days + 1
    unit = next((unit for unit, limit in _MAX_DAYS.items() if days <= limit), Unit.YEAR)
    periods: dict[date, float] = {}
    for day in (first + timedelta(offset) for offset in range(days)):
        start = _start(day, unit)
        periods[start] = periods.get(start, 0) + by_day.get(day, 0)
    return unit, periods


def _start(day: date, unit: Unit) -> date:
    match unit:
        case Unit.DAY:
            return day
        case Unit.WEEK:
            return day - timedelta(day.weekday())
        case Unit.MONTH:
            return day.replace(day=1)
        case Unit.YEAR:
            return day.replace(month=1, day=1)
