"""The list of sessions, for people and as JSON."""

from typing import Any

from breaker.audit.lookup import short_ids
from breaker.audit.sessions import Known
from breaker.model import wording
from breaker.model.times import format_time
from breaker.spend.summary import Summary, add_up
from breaker.views.audits.spend import price, price_note, short_model, spend_json
from breaker.views.layout import GAP, Row, Span, fit, paragraph
from breaker.views.tables import Cell, grid, header
from breaker.views.times import moment

_ONE_LINE_WIDTH = 120
_MODEL_WIDTH = 22
_ID_WIDTH = 18


def listing(chosen: list[Known], every: list[Known], everywhere: bool, now: float, width: int) -> list[Row]:
    if not chosen:
        return paragraph(_nothing(everywhere=everywhere, filtered=bool(every)), width)
    summaries, short = [each.summary for each in chosen], short_ids(each.summary.session for each in every)
    names = ["Calls", "Tokens", "Cost", "Peak", "Incidents"]
    if width >= _ONE_LINE_WIDTH:
        cells = [header("ID", "When", "Harness", "Model", *names, "Goal")]
        for s in summaries:
            id, when, model, *figures = _cells(s, short[s.session], now)
            cells.append([id, when, s.harness, model, *figures, s.goal])
        rows = grid(cells, width, flexible=9, right=range(4, 8))
    else:
        cells = [
            header("ID", "When", "Model", *names),
            *(_cells(s, short[s.session], now) for s in summaries),
        ]
        top, *lines = grid(cells, width, flexible=2, right=range(3, 7))
        rows, indent = [top], max(len(top[0][0]), *(len(s.harness) for s in summaries)) + GAP
        for line, s in zip(lines, summaries, strict=True):
            rows += [line, [(fit(f"{s.harness:{indent}}{s.goal}".rstrip(), width), "quiet")]]
    return [*rows, [], *_footer(summaries, short, width)]


def _nothing(*, everywhere: bool, filtered: bool) -> str:
    where = "on this machine" if everywhere else "in this project"
    if filtered:
        return f"No session {where} matches. Widen or drop --since and --harness."
    if everywhere:
        return f"No sessions {where} yet: no transcripts are in the harnesses' usual folders."
    return f"No sessions {where} yet. With --all, every project's are read, from before breaker too."


def as_json(known: Known) -> dict[str, Any]:
    summary = known.summary
    return {
        "session": summary.session,
        "harness": summary.harness,
        "folder": summary.folder,
        "path": next(iter(known.transcripts), None),
        "started": format_time(summary.started) if summary.started else None,
        "ended": format_time(summary.ended) if summary.ended else None,
        "model": summary.model,
        "goal": summary.goal,
        "calls": summary.calls,
        **spend_json(summary.total),
        "unpriced": summary.unpriced,
        "peak_context": summary.peak_context,
        "watched": summary.watched,
        "incidents": sum(summary.incidents.values()),
        "halted": summary.halted,
    }


def _cells(summary: Summary, id: str, now: float) -> list[Cell]:
    return [
        (fit(id, _ID_WIDTH), "accent"),
        moment(summary.started, now),
        fit(short_model(summary.model), _MODEL_WIDTH) or "-",
        f"{summary.calls:,}",
        wording.tokens(summary.total.tokens.total) if summary.spend else "-",
        (price(summary.spend), "strong"),
        wording.tokens(summary.peak_context) if summary.peak_context else "-",
        incidents_cell(summary),
    ]


def incidents_cell(summary: Summary) -> Span:
    if not summary.watched:
        return "-", "quiet"
    if not (number := sum(summary.incidents.values())):
        return "0", "good"
    return (f"{number} halted", "bad") if summary.halted else (str(number), "warning")


def totals(summaries: list[Summary]) -> str:
    spends = [spend for summary in summaries for spend in summary.spend]
    parts = [wording.count(len(summaries), "session"), wording.count(sum(s.calls for s in summaries), "call")]
    if spends:
        parts += [f"{wording.tokens(add_up(spends).tokens.total)} tokens (with cache)", price(spends)]
    return ", ".join(parts)


def _footer(summaries: list[Summary], short: dict[str, str], width: int) -> list[Row]:
    spends = [spend for summary in summaries for spend in summary.spend]
    rows = paragraph(totals(summaries), width, "strong")
    troubled = [summary for summary in summaries if summary.incidents]
    if latest := troubled[-1] if troubled else None:
        what = "was halted" if latest.halted else "had incidents"
        id = short[latest.session]
        rows += paragraph(f"Session {id} {what}. See where: `breaker sessions {id}`", width, "warning")
    notes = [price_note(spends)] if spends else []
    if not all(summary.watched for summary in summaries):
        notes.append("A dash under Incidents: breaker was not watching.")
    if not troubled:
        notes.append("`breaker sessions ID` shows one session's timeline.")
    return rows + (paragraph(" ".join(notes), width, "quiet") if notes else [])
