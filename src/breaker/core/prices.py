"""What one model message costs, at list prices or the user's own."""

from __future__ import annotations

from breaker.core.price_table import DATE, TABLE
from breaker.lean.clock import format_time

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Mapping
    from typing import Any

    Rate = tuple[str, int, list[float]]
    """From which day and above which prompt size, and the five prices in the order of `cost`."""

_known: dict[str, list[Rate]] = {}


def cost(
    model: str,
    input: int,
    output: int,
    cache_read: int,
    cache_write: int,
    cache_write_1h: int,
    *,
    overrides: Mapping[str, Mapping[str, float]],
    at: float = 0.0,
) -> float | None:
    """Dollars, or None for a model with no known price. `cache_write` includes `cache_write_1h`.

    `at` chooses the prices of that day; without it, those of the table's day hold.
    """
    prices = _own_prices(model, overrides) or _list_prices(model, input + cache_read + cache_write, at)
    if prices is None:
        return None
    counts = input, output, cache_read, max(cache_write - cache_write_1h, 0), cache_write_1h
    return sum(count * price for count, price in zip(counts, prices, strict=True)) / 1e6


def token_count(reported: Any) -> int:
    """A count from a transcript. One that no session can have raises ValueError, as a broken line does."""
    if not 0 <= (count := int(reported or 0)) < 10**13:
        raise ValueError("not a token count")
    return count


def public_name(model: str) -> str | None:
    """The model's name in the table, which holds nothing of an account or a deployment."""
    for name in spellings(model):
        if (start := TABLE.find(f" {name} ")) >= 0:
            return TABLE[TABLE.rfind("\n", 0, start) : start + len(name) + 1].split()[0]
    return None


def spellings(model: str) -> list[str]:
    """The id without what a provider or a harness adds to it: first with its date, then without."""
    name = model.lower().rpartition("/")[2].partition("[")[0].strip()
    for vendor in ("anthropic.", "openai."):  # Bedrock: us.anthropic.NAME-v1:0
        if vendor in name:
            name = name.partition(vendor)[2].partition(":")[0].removesuffix("-v1").removesuffix("-v2")
    name = name.replace(".", "-").replace("@", "-").removesuffix("-latest")
    if not name.replace("-", "").isalnum():
        return []
    for length in (len("-20250101"), len("-2025-01-01")):
        digits = name[-length:].replace("-", "")
        if name[-length:].startswith("-20") and len(digits) == 8 and digits.isdigit():
            return [name, name[:-length]]
    return [name]


def _own_prices(model: str, overrides: Mapping[str, Mapping[str, float]]) -> list[float] | None:
    if not overrides:
        return None
    by_name = {name: price for key, price in overrides.items() for name in spellings(key)[:1]}
    price = overrides.get(model) or next((by_name[n] for n in spellings(model) if n in by_name), None)
    if price is None:
        return None
    write = price.get("cacheWrite", price["input"])
    return [price["input"], price["output"], price.get("cacheRead", price["input"]), write, write]


def _list_prices(model: str, prompt_tokens: int, at: float) -> list[float] | None:
    if model not in _known:
        _known[model] = _rates(model)
    rates = _known[model]
    if not rates:
        return None
    day = format_time(at)[:10] if at > 0 and rates[-1][0] else DATE
    # Past a long-context threshold, every token of the message has the higher price.
    return next(prices for since, above, prices in rates[::-1] if since <= day and prompt_tokens >= above)


def _rates(model: str) -> list[Rate]:
    name = public_name(model)
    if name is None:
        return []
    start = TABLE.index("=", TABLE.index(f" {name} ")) + 1
    rows = (rate.split(",") for rate in TABLE[start : TABLE.index("\n", start)].split())
    return [(since, int(above), list(map(float, prices))) for since, above, *prices in rows]
