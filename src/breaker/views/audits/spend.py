"""Tokens and dollars, as every audit shows them."""

from typing import Any

from breaker.model import wording
from breaker.spend import price_table
from breaker.spend.summary import Spend, add_up, grouped
from breaker.views.layout import Cells, Line, Row, Span, Table, Tone, header

_GROUPS_SHOWN = 10
_EIGHTHS = " ▏▎▍▌▋▊▉"


def spend_json(spend: Spend) -> dict[str, Any]:
    usd = None if spend.usd is None else round(spend.usd, 6)
    return {"tokens": spend.tokens.as_json(), "usd": usd}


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


def spend_table(title: str, groups: dict[str, list[Spend]]) -> Table:
    cells: list[Cells | Line | Row] = [
        header(title, "Input", "Output", "Cache read", "Cache write", "Cost", "")
    ]
    most = max(add_up(spends).usd or 0 for spends in groups.values())
    for name, spends in groups.items():
        total = add_up(spends)
        counts = map(wording.tokens, total.tokens.as_json().values())
        share = Span(bar(total.usd or 0, most, 8) if len(groups) > 1 else "", Tone.ACCENT)
        cells.append([short_model(name), *counts, Span(price(spends), Tone.STRONG), share])
    return Table(cells, flexible=0, right=range(1, 6))


def bar(value: float, largest: float, width: int) -> str:
    """Anything above 0 shows."""
    eighths = max(round(value / largest * width * 8), 1) if value > 0 else 0
    return ("█" * (eighths // 8) + _EIGHTHS[eighths % 8]).rstrip()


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
