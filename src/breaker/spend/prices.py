"""What one model message costs, at list prices or the user's own."""

from functools import cache, lru_cache

from breaker.model.config import Prices
from breaker.model.events import Spent
from breaker.model.times import format_time
from breaker.model.tokens import Tokens
from breaker.spend.price_table import DATE, TABLE, TIERS

Rate = tuple[str, int, list[float]]
"""From which day and above which prompt size, and the five prices in the order of `cost`."""


CAUTIOUS = {"input": 10, "output": 50, "cacheRead": 1, "cacheWrite": 12.5}
"""What budgets take for a model with no known price: a little above today's dearest coding models."""
CAUTIOUS_IN_WORDS = "$10 per million input tokens, $1 if cached, and $50 per million of output"

USUAL_TIERS = {"fast": 2.0, "ultrafast": 3.0, "flex": 0.5}
"""What a tier multiplies the prices by, for a model that `TIERS` does not list."""
_RETIRED_TIERS = {"claude-opus-4-6 fast": 6.0, "claude-opus-4-7 fast": 6.0}
"""Old transcripts have these, and the table's source no longer does."""
_DAY_SECONDS = 86400
_REGIONAL = 1.1
_WEB_SEARCH_USD = 0.01


def cost_of(spent: Spent, prices: Prices) -> float | None:
    """All that a message was billed for, or None for a model with no known price.

    For the dollars of a part of it, pass a copy with other `tokens`.
    """
    usd = cost(spent.model, spent.tokens, prices, spent.at)
    if usd is None:
        return None
    return usd * _surcharge(spent) + spent.tokens.web_searches * _WEB_SEARCH_USD


def cautious_cost(tokens: Tokens) -> float:
    return cost_of(Spent(tokens=tokens), {"": CAUTIOUS}) or 0.0


def cost(model: str, tokens: Tokens, overrides: Prices, at: float = 0.0) -> float | None:
    """The dollars of one message's tokens at the standard tier, or None for a model with no known price.

    `at` chooses the prices of that day; without it, those of the table's day hold.
    """
    prices = _own_prices(model, overrides) or _list_prices(model, tokens.prompt, at)
    if prices is None:
        return None
    input, output, cache_read, brief_write, hour_write = prices
    return (
        tokens.input * input
        + tokens.output * output
        + tokens.cache_read * cache_read
        + max(tokens.cache_write - tokens.cache_write_1h, 0) * brief_write
        + tokens.cache_write_1h * hour_write
    ) / 1e6


@cache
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


def _surcharge(spent: Spent) -> float:
    factor = _REGIONAL if spent.regional else 1.0
    if spent.tier:
        key = f"{public_name(spent.model)} {spent.tier}"
        factor *= TIERS.get(key) or _RETIRED_TIERS.get(key) or USUAL_TIERS.get(spent.tier, 1.0)
    return factor


def _own_prices(model: str, overrides: Prices) -> list[float] | None:
    if not overrides:
        return None
    by_name = {name: price for key, price in overrides.items() for name in spellings(key)[:1]}
    price = overrides.get(model) or next((by_name[n] for n in spellings(model) if n in by_name), None)
    if price is None:
        return None
    write = price.get("cacheWrite", price["input"])
    return [price["input"], price["output"], price.get("cacheRead", price["input"]), write, write]


def _list_prices(model: str, prompt_tokens: int, at: float) -> list[float] | None:
    # Past a long-context threshold, every token of the message has the higher price.
    for _, above, prices in _rates_on(model, int(at // _DAY_SECONDS)):
        if prompt_tokens >= above:
            return prices
    return None


@lru_cache(maxsize=1024)
def _rates_on(model: str, days_since_epoch: int) -> list[Rate]:
    """Those that had begun by that day, the latest and highest first."""
    day = format_time(days_since_epoch * _DAY_SECONDS)[:10] if days_since_epoch > 0 else DATE
    return [rate for rate in reversed(_rates(model)) if rate[0] <= day]


@cache
def _rates(model: str) -> list[Rate]:
    name = public_name(model)
    if name is None:
        return []
    start = TABLE.index("=", TABLE.index(f" {name} ")) + 1
    rows = (rate.split(",") for rate in TABLE[start : TABLE.index("\n", start)].split())
    return [(since, int(above), list(map(float, prices))) for since, above, *prices in rows]
