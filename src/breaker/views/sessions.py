"""The list of sessions, for people and as JSON."""

from typing import Any

from breaker import harnesses
from breaker.audit.sessions import Known
from breaker.core import price_table, wording
from breaker.core.summary import TOKENS, Spend, Summary, add_up, grouped
from breaker.errors import BreakerError
from breaker.harnesses.transcripts import READABLE
from breaker.lean.clock import format_time
from breaker.views.grid import GAP, Cell, Row, Span, bar, fit, grid, header, paragraph
from breaker.views.lookup import short_ids
from breaker.views.times import moment

_ONE_LINE_WIDTH = 120
_MODEL_WIDTH = 22
_ID_WIDTH = 18
_GROUPS_SHOWN = 10


def choose(known: list[Known], since: float, harness: str | None = None) -> list[Known]:
    """The sessions that were active from then on."""
    names = sorted({*harnesses.NAMES, *READABLE, *(each.summary.harness for each in known)})
    if harness is not None and harness.lower() not in names:
        raise BreakerError(
            f"There is no harness '{wording.quote(harness, 40)}'. Choose from {', '.join(names)}."
        )
    wanted = [harness.lower()] if harness else names
    return [each for each in known if each.summary.ended >= since and each.summary.harness in wanted]


def listing(known: list[Known], ids: list[str], now: float, width: int) -> list[Row]:
    """`ids` are those of all sessions, which a shortened id must differ from."""
    summaries, short = [each.summary for each in known], short_ids(ids)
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


def nothing(*, everywhere: bool, filtered: bool) -> str:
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


def spend_json(spend: Spend) -> dict[str, Any]:
    usd = None if spend.usd is None else round(spend.usd, 6)
    return {"tokens": {name: getattr(spend, name) for name in TOKENS}, "usd": usd}


def price(spends: list[Spend]) -> str:
    """A plus marks a sum that leaves out an unpriced model."""
    if (usd := add_up(spends).usd) is None:
        return "?" if spends else "-"
    return wording.dollars(usd) + "+" * any(spend.usd is None for spend in spends)


def largest(spends: list[Spend], field: str) -> dict[str, list[Spend]]:
    """By `model` or `agent`, under the names to show, with a long tail as one."""
    groups = list(grouped(spends, field).items())
    if len(groups) > _GROUPS_SHOWN:
        rest = groups[_GROUPS_SHOWN - 1 :]
        groups[_GROUPS_SHOWN - 1 :] = [(f"{len(rest)} more", [spend for _, each in rest for spend in each])]
    return {name or ("main" if field == "agent" else "unknown"): each for name, each in groups}


def spend_table(title: str, groups: dict[str, list[Spend]], width: int) -> list[Row]:
    cells = [header(title, "Input", "Output", "Cache read", "Cache write", "Cost", "")]
    most = max(add_up(spends).usd or 0 for spends in groups.values())
    for name, spends in groups.items():
        total = add_up(spends)
        counts = map(wording.tokens, (total.input, total.output, total.cache_read, total.cache_write))
        share: Cell = (bar(total.usd or 0, most, 8) if len(groups) > 1 else "", "accent")
        cells.append([short_model(name), *counts, (price(spends), "strong"), share])
    return grid(cells, width, flexible=0, right=range(1, 6))


def price_note(spends: list[Spend]) -> str:
    note = f"Dollars are estimates at list prices, as known on {price_table.DATE}."
    if unpriced := sorted(
        {wording.quote(s.model, 40) or "an unnamed model" for s in spends if s.usd is None}
    ):
        note += f" No price is known for {wording.cut(', '.join(unpriced), 200)}: set `prices` in the config."
    return note


def short_model(model: str) -> str:
    name, _, date = model.rpartition("-")
    return (name if len(date) == 8 and date.isdigit() else model).rpartition("claude-")[2]


def _cells(summary: Summary, id: str, now: float) -> list[Cell]:
    return [
        (fit(id, _ID_WIDTH), "accent"),
        moment(summary.started, now),
        fit(short_model(summary.model), _MODEL_WIDTH) or "-",
        f"{summary.calls:,}",
        wording.tokens(summary.total.tokens) if summary.spend else "-",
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
        parts += [f"{wording.tokens(add_up(spends).tokens)} tokens (with cache)", price(spends)]
    return ", ".join(parts)


def _footer(summaries: list[Summary], short: dict[str, str], width: int) -> list[Row]:
    spends = [spend for summary in summaries for spend in summary.spend]
    rows = paragraph(totals(summaries), width, "strong")
    troubled = [summary for summary in summaries if summary.incidents]
    if latest := troubled[-1] if troubled else None:
        what = "was halted" if latest.halted else "had incidents"
        id = short[latest.session]
        rows += paragraph(f"Session {id} {what}. See where: breaker sessions {id}", width, "warning")
    notes = [price_note(spends)] if spends else []
    if not all(summary.watched for summary in summaries):
        notes.append("A dash under Incidents: breaker was not watching.")
    if not troubled:
        notes.append("`breaker sessions ID` shows one session's timeline.")
    return rows + (paragraph(" ".join(notes), width, "quiet") if notes else [])
