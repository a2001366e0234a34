"""The report as text, with its charts."""

from collections.abc import Iterator

from breaker.audit.curves import Chart
from breaker.model import wording
from breaker.views.audits import report_data, sessions
from breaker.views.audits.report_data import Report
from breaker.views.audits.spend import largest, price_note, spend_table
from breaker.views.layout import Row, fit, heading, paragraph, trimmed
from breaker.views.tables import Cell, bar, grid

_HEIGHT = 5
_EIGHTHS = " ▁▂▃▄▅▆▇█"
_AXIS = 6
_TICK_SPACE = 10
_LONGEST_BAR = 48


def rows(report: Report, width: int) -> list[Row]:
    found = paragraph(f"Report for {report.scope}", width, "strong")
    if report.sessions:
        found += paragraph(sessions.totals(report.sessions), width)
    else:
        found += paragraph(
            "No sessions." + " With --all, every project's are read." * (not report.everywhere), width
        )
    found += heading(f"Spend by {report.unit}")
    periods = [(label, usd, wording.dollars(usd)) for label, usd in report.periods]
    found += _bars(periods, "accent", width) or paragraph(report_data.NO_SPEND, width, "quiet")
    if report.spend:
        found += [
            *heading("Spend by model"),
            *spend_table("Model", largest(report.spend, "model"), width),
        ]
        found += paragraph(price_note(report.spend), width, "quiet")
    found += heading("Incidents by detector")
    counts = [(name, float(number), f"{number:,}") for name, number in report.incidents.items()]
    found += _bars(counts, "warning", width) or paragraph(report.no_incidents, width, "quiet")
    found += heading("Signal rate by context size")
    found += paragraph(report_data.ABOUT_CURVES if report.charts else report_data.NO_CURVES, width, "quiet")
    for chart in report.charts:
        found += [[], [(fit(f"{chart.curve.model}: {report_data.basis(chart)}", width), "accent")]]
        found += [*_columns(chart, width), *paragraph(report_data.finding(chart), width)]
    return found


def _bars(items: list[tuple[str, float, str]], tone: str, width: int) -> list[Row]:
    if not items:
        return []
    most = max(value for _, value, _ in items)
    room = width - max(len(label) for label, _, _ in items) - max(len(text) for _, _, text in items) - 4
    cells: list[list[Cell]] = [
        [
            label,
            (text, "" if value else "quiet"),
            (bar(value, most, min(max(room, 1), _LONGEST_BAR)), tone),
        ]
        for label, value, text in items
    ]
    return grid(cells, width, flexible=0, right=[1])


def _columns(chart: Chart, width: int) -> Iterator[Row]:
    rates = [column.rate for column in chart.columns if column.rate is not None]
    if not rates:
        return
    top = max(max(rates), 1)
    each = max(min((width - _AXIS - 4) // len(chart.columns), 4), 1)
    solid = max(each - 1, 1)
    for level in reversed(range(_HEIGHT)):
        row: Row = [(f"{top:{_AXIS - 2}.0f} ┤" if level == _HEIGHT - 1 else f"{'│':>{_AXIS}}", "quiet")]
        for column in chart.columns:
            eighths = min(max(round((column.rate or 0) / top * _HEIGHT * 8) - level * 8, 0), 8)
            mark = "·" if column.rate is None and column.calls and not level else _EIGHTHS[eighths]
            tone = "quiet" if column.rate is None else "warning" if chart.is_past_knee(column) else "good"
            row.append(((mark * solid).ljust(each), tone))
        yield trimmed(row)
    axis = "".join("━" * each if chart.is_past_knee(column) else "─" * each for column in chart.columns)
    yield [(f"{'0 └':>{_AXIS}}{axis}", "quiet")]
    every = -(-_TICK_SPACE // each)
    ticks = "".join(wording.tokens(column.tokens).ljust(every * each) for column in chart.columns[::every])
    yield [(" " * _AXIS + ticks.rstrip(), "quiet")]
