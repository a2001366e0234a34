"""The report as text, with its charts."""

from collections.abc import Iterator

from breaker.audit.curves import Chart
from breaker.model import wording
from breaker.views import places
from breaker.views.audits import causes, report_data, sessions
from breaker.views.audits.report_data import Report
from breaker.views.audits.spend import bar, largest, price, price_note, spend_table
from breaker.views.layout import Block, Cells, Fields, Line, Row, Span, Table, Tone, heading, labelled
from breaker.views.times import moment

_HEIGHT = 5
_EIGHTHS = " ▁▂▃▄▅▆▇█"
_AXIS = 6
_TICK_SPACE = 10
_LONGEST_BAR = 48
_BESIDE_A_BAR = 32
_SHOWN = 5


def report(found: Report, now: float, width: int) -> Iterator[Block]:
    yield Line(f"Report for {found.scope}", Tone.STRONG)
    if found.sessions:
        yield Line(sessions.totals(found.sessions))
    else:
        yield Line("No sessions." + " With --all, every project's are read." * (not found.everywhere))
    if found.halts:
        yield from heading("Halts")
        yield Fields(list(_halts(found, now)))
    if found.usd:
        yield from heading("Dollars by cause")
        yield causes.table(found.usd_by_cause, found.usd, width)
        yield from heading("Costliest sessions")
        yield Table(list(_costliest(found)), flexible=2, right=[1])
    yield from heading(f"Spend by {found.unit}")
    periods = [(label, usd, wording.dollars(usd)) for label, usd in found.periods]
    yield _bars(periods, Tone.ACCENT, width) if periods else Line(report_data.NO_SPEND, Tone.QUIET)
    if found.spend:
        yield from heading("Spend by model")
        yield spend_table("Model", largest(found.spend, "model"))
        yield Line(price_note(found.spend), Tone.QUIET)
    yield from heading("Incidents by detector")
    counts = [(name, float(number), f"{number:,}") for name, number in found.incidents_by_name.items()]
    yield _bars(counts, Tone.WARNING, width) if counts else Line(found.no_incidents, Tone.QUIET)
    yield from heading("Signal rate by context size")
    yield Line(report_data.ABOUT_CURVES if found.charts else report_data.NO_CURVES, Tone.QUIET)
    for chart in found.charts:
        yield Line()
        yield Line(f"{chart.curve.model}: {report_data.basis(chart)}", Tone.ACCENT)
        yield from _columns(chart, width)
        yield Line(report_data.finding(chart))


def _halts(found: Report, now: float) -> Iterator[Line]:
    for each in found.halts[:_SHOWN]:
        halt, place, failing, _ = each
        about = each.title, wording.quote(found.names[halt.session]), places.label(place)
        lines = [Line(" · ".join(about), Tone.BAD), Line(wording.quote(halt.fact, 300))]
        lines += [Line(f"> {failing}")] if failing else []
        yield from labelled(moment(halt.at, now), lines)
    if len(found.halts) > _SHOWN:
        command = "breaker log --all" if found.everywhere else "breaker log"
        yield Line(f"and {len(found.halts) - _SHOWN:,} earlier: `{command}`", Tone.QUIET)


def _costliest(found: Report) -> Iterator[Cells]:
    for known, place in found.costliest[:_SHOWN]:
        if (summary := known.summary).total.usd:
            about = " · ".join(filter(None, (places.label(place), summary.goal)))
            yield [
                Span(wording.cut(found.names[summary.session], 18), Tone.ACCENT),
                Span(price(summary.spend), Tone.STRONG),
                about,
            ]


def _bars(items: list[tuple[str, float, str]], tone: Tone, width: int) -> Table:
    most, length = max(value for _, value, _ in items), min(max(width - _BESIDE_A_BAR, 1), _LONGEST_BAR)
    return Table(
        [
            [label, Span(text, Tone.PLAIN if value else Tone.QUIET), Span(bar(value, most, length), tone)]
            for label, value, text in items
        ],
        flexible=0,
        right=[1],
    )


def _columns(chart: Chart, width: int) -> Iterator[Row]:
    rates = [column.rate for column in chart.columns if column.rate is not None]
    if not rates:
        return
    top = max(max(rates), 1)
    each = max(min((width - _AXIS - 4) // len(chart.columns), 4), 1)
    solid = max(each - 1, 1)
    for level in reversed(range(_HEIGHT)):
        row = [Span(f"{top:{_AXIS - 2}.0f} ┤" if level == _HEIGHT - 1 else f"{'│':>{_AXIS}}", Tone.QUIET)]
        for column in chart.columns:
            eighths = min(max(round((column.rate or 0) / top * _HEIGHT * 8) - level * 8, 0), 8)
            mark = "·" if column.rate is None and column.calls and not level else _EIGHTHS[eighths]
            tone = (
                Tone.QUIET
                if column.rate is None
                else Tone.WARNING
                if chart.is_past_knee(column)
                else Tone.GOOD
            )
            row.append(Span((mark * solid).ljust(each), tone))
        yield Row(row)
    axis = "".join("━" * each if chart.is_past_knee(column) else "─" * each for column in chart.columns)
    yield Row([Span(f"{'0 └':>{_AXIS}}{axis}", Tone.QUIET)])
    every = -(-_TICK_SPACE // each)
    ticks = "".join(wording.tokens(column.tokens).ljust(every * each) for column in chart.columns[::every])
    yield Row([Span(" " * _AXIS + ticks.rstrip(), Tone.QUIET)])
