"""The list of sessions, for people and as JSON."""

from collections.abc import Iterator
from typing import Any

from breaker.audit.lookup import short_ids
from breaker.audit.places import Place, Places
from breaker.audit.sessions import Known
from breaker.model import wording
from breaker.model.times import format_time
from breaker.spend.summary import Summary, add_up
from breaker.views import hints, places
from breaker.views.audits.spend import price, price_note, short_model, spend_json
from breaker.views.layout import Block, Cells, Line, Row, Span, Table, Tone, header
from breaker.views.times import moment

_ONE_LINE_WIDTH = 150
_MODEL_WIDTH = 22
_ID_WIDTH = 18
_PLACE_WIDTH = 40
_FIGURES = "Calls", "Tokens", "Cost", "Peak", "Incidents"


def listing(chosen: list[Known], every: list[Known], everywhere: bool, now: float, width: int) -> list[Block]:
    if not chosen:
        return [Line(_nothing(everywhere=everywhere, filtered=bool(every)))]
    summaries, short = [each.summary for each in chosen], short_ids(each.summary.session for each in every)
    table = _wide if width >= _ONE_LINE_WIDTH else _narrow
    where = list(map(places.label, places_of(chosen)))
    return [table(summaries, where, short, now), Line(), *_footer(summaries, short)]


def places_of(sessions: list[Known]) -> list[Place]:
    summaries = [known.summary for known in sessions]
    known = Places(summary.session for summary in summaries)
    return [known.of(summary.harness, summary.session, summary.folder) for summary in summaries]


def _wide(summaries: list[Summary], where: list[str], short: dict[str, str], now: float) -> Table:
    table = Table(
        [header("ID", "When", "Harness", "Model", *_FIGURES, "Where", "Goal")], flexible=10, right=range(4, 8)
    )
    for summary, place in zip(summaries, where, strict=True):
        id, when, *others = _cells(summary, short[summary.session], now)
        table.rows.append(
            [id, when, summary.harness, *others, wording.cut(place, _PLACE_WIDTH), summary.goal]
        )
    return table


def _narrow(summaries: list[Summary], where: list[str], short: dict[str, str], now: float) -> Table:
    """The harness, the place and the goal go under the id and the time."""
    table = Table([header("ID", "When", "Model", *_FIGURES)], flexible=2, right=range(3, 7))
    indent = min(max(len(short[summary.session]) for summary in summaries), _ID_WIDTH)
    for summary, place in zip(summaries, where, strict=True):
        about = " · ".join(filter(None, (place, summary.goal)))
        below = Row([Span(f"{summary.harness:{indent}}  {about}", Tone.QUIET)])
        table.rows += [_cells(summary, short[summary.session], now), below]
    return table


def _nothing(*, everywhere: bool, filtered: bool) -> str:
    where = "on this machine" if everywhere else "in this project"
    if filtered:
        return f"No session {where} matches. Widen or drop --since and --harness."
    if everywhere:
        return f"No sessions {where} yet: no transcripts are in the harnesses' usual folders."
    return f"No sessions {where} yet. With --all, every project's are read, from before breaker too."


def as_json(known: Known, place: Place) -> dict[str, Any]:
    summary = known.summary
    return {
        "session": summary.session,
        "harness": summary.harness,
        "folder": summary.folder,
        **places.as_json(place),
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


def _cells(summary: Summary, id: str, now: float) -> Cells:
    return [
        Span(wording.cut(id, _ID_WIDTH), Tone.ACCENT),
        moment(summary.started, now),
        wording.cut(short_model(summary.model), _MODEL_WIDTH) or "-",
        f"{summary.calls:,}",
        wording.tokens(summary.total.tokens.total) if summary.spend else "-",
        Span(price(summary.spend), Tone.STRONG),
        wording.tokens(summary.peak_context) if summary.peak_context else "-",
        incidents_cell(summary),
    ]


def incidents_cell(summary: Summary) -> Span:
    if not summary.watched:
        return Span("-", Tone.QUIET)
    if not (number := sum(summary.incidents.values())):
        return Span("0", Tone.GOOD)
    return Span(f"{number}, halted", Tone.BAD) if summary.halted else Span(str(number), Tone.WARNING)


def totals(summaries: list[Summary]) -> str:
    spends = [spend for summary in summaries for spend in summary.spend]
    parts = [wording.count(len(summaries), "session"), wording.count(sum(s.calls for s in summaries), "call")]
    if spends:
        parts += [f"{wording.tokens(add_up(spends).tokens.total)} tokens (with cache)", price(spends)]
    return ", ".join(parts)


def _footer(summaries: list[Summary], short: dict[str, str]) -> Iterator[Line]:
    spends = [spend for summary in summaries for spend in summary.spend]
    yield Line(totals(summaries), Tone.STRONG)
    troubled = [summary for summary in summaries if summary.incidents]
    if latest := troubled[-1] if troubled else None:
        what = "was halted" if latest.halted else "had incidents"
        id = short[latest.session]
        yield Line(f"Session {id} {what}. See where: `breaker sessions {hints.argument(id)}`", Tone.WARNING)
    notes = [price_note(spends)] if spends else []
    if not all(summary.watched for summary in summaries):
        notes.append("A dash under Incidents: breaker was not watching.")
    if not troubled:
        notes.append("`breaker sessions ID` shows one session's timeline.")
    if notes:
        yield Line(" ".join(notes), Tone.QUIET)
