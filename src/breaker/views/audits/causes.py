"""Dollars by cause. The parts are rounded so that they still add up to the total that is shown."""

from typing import NamedTuple

from breaker.model.wording import dollars
from breaker.spend.causes import Cause, Split, fitted
from breaker.views.audits.spend import bar
from breaker.views.layout import Cells, Line, Row, Span, Table, Tone

_MEANINGS = {
    Cause.NEW_WORK: "output, and input seen for the first time",
    Cause.REREADING_CONTEXT: "earlier context, read by every request",
    Cause.CACHE_MISSES: "the extra for context that was not cached",
    Cause.WAITING: "requests that only slept or polled",
    Cause.LOOPS: "requests whose calls brought nothing new",
}
_WITHOUT_BARS = 78
_LONGEST_BAR = 30


class Part(NamedTuple):
    name: str
    usd: float
    share: str
    meaning: str


def parts(split: Split, usd: float) -> list[Part]:
    percents = _rounded(fitted({cause: 100 * part / usd for cause, part in split.items()}, 100), 100, 0)
    return [
        Part(cause.replace("_", " "), part, f"{percents[cause]:.0f}%", _MEANINGS[Cause(cause)])
        for cause, part in _rounded(fitted(split, usd), usd, 2).items()
    ]


def table(split: Split, usd: float, width: int) -> Table:
    """`usd` is the total, and above 0."""
    length = min(width - _WITHOUT_BARS, _LONGEST_BAR)
    rows: list[Cells | Line | Row] = []
    for part in parts(split, usd):
        amount = Span(dollars(part.usd), Tone.STRONG if part.usd else Tone.QUIET)
        drawn = [Span(bar(part.usd, usd, length), Tone.ACCENT)] if length >= 10 else []
        rows.append([part.name, amount, part.share, *drawn, Span(part.meaning, Tone.QUIET)])
    return Table(rows, flexible=4 if length >= 10 else 3, right=[1, 2])


def as_json(split: Split, usd: float | None) -> Split | None:
    return None if usd is None else _rounded(fitted(split, usd), usd, 6)


def _rounded(split: Split, total: float, digits: int) -> Split:
    """Each part is rounded down, and what that leaves over goes to those that lost most."""
    unit = 10**digits
    whole = {cause: int(part * unit) for cause, part in split.items()}
    left = round(round(total, digits) * unit) - sum(whole.values())
    for cause in sorted(split, key=lambda cause: whole[cause] - split[cause] * unit)[: max(left, 0)]:
        whole[cause] += 1
    return {cause: units / unit for cause, units in whole.items()}
