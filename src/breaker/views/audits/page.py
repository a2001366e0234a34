"""The report as one page that needs no script and no network."""

import time
from collections.abc import Iterable
from pathlib import Path

from breaker import __version__
from breaker.audit.curves import Chart
from breaker.errors import BreakerError
from breaker.model import wording
from breaker.spend.summary import add_up
from breaker.views import places
from breaker.views.audits import causes, report_data, sessions
from breaker.views.audits.page_parts import STYLE, Column, bars, columns, prose, text
from breaker.views.audits.report_data import Report
from breaker.views.audits.spend import largest, price, price_note, short_model
from breaker.views.times import moment

_SIGNATURE = '<meta name="generator" content="histori-breaker">'


def write(path: Path, report: Report, now: float) -> None:
    """It replaces an earlier report, and no other file."""
    if path.is_dir():
        raise BreakerError(f"{path} is a folder. Name a file, such as {path / 'report.html'}.")
    if path.is_file():
        with path.open("rb") as file:
            if (start := file.read(1000)) and _SIGNATURE.encode() not in start:
                raise BreakerError(
                    f"{path} exists and is not a breaker report. Delete it, or name another file."
                )
    content = page(report, now)
    path.parent.mkdir(parents=True, exist_ok=True)
    path.touch(0o600)  # it quotes goals
    path.write_text(content, encoding="utf-8")


def page(report: Report, now: float) -> str:
    note = price_note(report.spend).replace("`", "") if report.spend else ""
    made = time.strftime("%Y-%m-%d %H:%M", time.localtime(now))
    return f"""<!doctype html>
<html lang="en">
<meta charset="utf-8">
{_SIGNATURE}
<meta name="viewport" content="width=device-width, initial-scale=1">
<meta http-equiv="Content-Security-Policy" content="default-src 'none'; style-src 'unsafe-inline'">
<title>breaker report</title>
<style>{STYLE}</style>
<main>
<header><h1>breaker report</h1><p>{text(report.scope)} · {made}</header>
{_tiles(report)}
{_section("Halts", _halts(report, now), "No halts.")}
{_section("Dollars by cause", _causes(report), report_data.NO_SPEND)}
{_section("Costliest sessions", _sessions(report, now), "No sessions yet.")}
{_section(f"Spend by {report.unit}", _spend(report), report_data.NO_SPEND)}
<div class="pair">
{_section("Spend by model", _models(report), report_data.NO_SPEND)}
{_section("Incidents by detector", _incidents(report), report.no_incidents)}
</div>
{_section("Signal rate by context size", _curves(report.charts), report_data.NO_CURVES)}
<footer>{text(note)} Made by breaker {__version__}.</footer>
</main>
</html>
"""


def _section(title: str, body: str, otherwise: str) -> str:
    return f"<section><h2>{title}</h2>\n{body or f'<p>{text(otherwise)}</p>'}</section>"


def _tiles(report: Report) -> str:
    figures = {
        "estimated cost": price(report.spend),
        "tokens": wording.tokens(add_up(report.spend).tokens.total),
        "sessions": f"{len(report.sessions):,}",
        "tool calls": f"{report.calls:,}",
        "incidents": f"{sum(report.incidents.values()):,}",
        "halts": f"{sum(halt.times for halt in report.halts):,}",
    }
    tiles = (f"<div><dt>{label}</dt><dd>{figure}</dd></div>" for label, figure in figures.items())
    return f"<dl>{''.join(tiles)}</dl>"


def _halts(report: Report, now: float) -> str:
    items = []
    for each in report.halts[: report_data.LATEST_HALTS]:
        halt, place, line, _ = each
        about = moment(halt.at, now), places.label(place), f"{halt.harness} {report.names[halt.session]}"
        failing = f"<pre>{text(line)}</pre>" if line else ""
        items.append(
            f"<article><h3>{text(each.title)} <small>{text(' · '.join(about))}</small></h3>"
            f"{prose(halt.fact)}{failing}</article>\n"
        )
    if (more := len(report.halts) - report_data.LATEST_HALTS) > 0:
        items.append(f"<p>{prose(f'And {more:,} earlier. `breaker log --all` lists them.')}</p>")
    return "".join(items)


def _causes(report: Report) -> str:
    parts = causes.parts(report.usd_by_cause, report.usd) if report.usd else []
    figures = [(part.name, part.usd, f"{wording.dollars(part.usd)} · {part.share}") for part in parts]
    return bars(figures, notes={part.name: part.meaning for part in parts})


def _spend(report: Report) -> str:
    periods = (Column(label, usd, f"{label}: {wording.dollars(usd)}") for label, usd in report.periods)
    return columns(list(periods), lambda usd: wording.dollars(usd).removesuffix(".00"))


def _models(report: Report) -> str:
    groups = largest(report.spend, "model").items()
    return bars([(name, add_up(each).usd or 0, price(each)) for name, each in groups])


def _incidents(report: Report) -> str:
    return bars([(name, number, f"{number:,}") for name, number in report.incidents_by_name.items()], "warm")


def _curves(charts: list[Chart]) -> str:
    figures = "".join(map(_curve, charts))
    return figures and f'<p>{text(report_data.ABOUT_CURVES)}</p><div class="pair">{figures}</div>'


def _curve(chart: Chart) -> str:
    items = []
    for column in chart.columns:
        label = wording.tokens(column.tokens)
        rate = "too few to tell" if column.rate is None else f"{column.rate:.1f} per 100"
        hint = f"From {label}: {wording.count(column.calls, 'call')}, {rate}"
        items.append(Column(label, column.rate or 0, hint, "warm" if chart.is_past_knee(column) else ""))
    knee = chart.knee.tokens / chart.step / len(items) if chart.knee else None
    return (
        f"<figure><h3>{text(chart.curve.model)} <small>{text(report_data.basis(chart))}</small></h3>"
        f"{columns(items, '{:g}'.format, knee)}"
        f"<figcaption>{text(report_data.finding(chart))}</figcaption></figure>"
    )


def _sessions(report: Report, now: float) -> str:
    rows = []
    for known, place in report.costliest:
        s = known.summary
        about = (
            report.names[s.session],
            moment(s.started, now),
            places.label(place),
            short_model(s.model) or s.harness,
            s.goal,
        )
        rows.append(_row("td", (*about, f"{s.calls:,}", sessions.incidents_cell(s).text, price(s.spend))))
    head = _row("th", ("ID", "When", "Where", "Model", "Goal", "Calls", "Incidents", "Cost"))
    return f'<div class="scroll"><table>{head}{"".join(rows)}</table></div>' if rows else ""


def _row(tag: str, cells: Iterable[str]) -> str:
    return f"<tr>{''.join(f'<{tag}>{text(cell)}</{tag}>' for cell in cells)}</tr>\n"
