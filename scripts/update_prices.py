"""Write src/breaker/spend/price_table.py from the installed genai-prices package.

pip install --upgrade genai-prices && python scripts/update_prices.py
"""

from collections.abc import Iterator
from datetime import UTC, date, datetime
from importlib.metadata import version
from pathlib import Path
from typing import Any

from genai_prices import types
from genai_prices.data import providers

from breaker.spend import price_table
from breaker.spend.prices import USUAL_TIERS, spellings

# The makers of the models that coding agents run on. Resellers' prices are left to the `prices` setting.
MAKERS = ("anthropic", "openai", "google", "x-ai", "deepseek", "moonshotai", "zai", "minimax", "mistral")
NOT_FOR_CODING = ("audio", "embed", "image", "live", "ocr", "realtime", "transcribe", "tts", "voxtral")

TEMPLATE = '''"""List prices. Written by scripts/update_prices.py: do not edit.

The figures come from genai-prices {version} (https://github.com/pydantic/genai-prices), MIT licence,
by Pydantic and contributors.

A line has a model's names, then its rates. A rate has its first day, its least prompt size, and dollars per
million tokens of input, output, cache reads, cache writes and 1-hour cache writes. The table is one string
because that costs a hook next to nothing to load.
"""

DATE = "{date}"

TABLE = """
{lines}
"""

TIERS = {{
{tiers}
}}
"""What a tier multiplies a model's prices by, where that is not the usual factor."""
'''


def names(clause: Any) -> Iterator[str]:
    """The ids that a match rule spells out. A prefix stands for itself alone, never for longer ids."""
    for part in getattr(clause, "or_", None) or getattr(clause, "and_", []):
        yield from names(part)
    for field in ("equals", "starts_with", "contains"):
        if (name := getattr(clause, field, "")) and name[-1].isalnum():
            yield name


def rates(model: Any) -> Iterator[str]:
    periods = (
        model.prices if isinstance(model.prices, list) else [types.ConditionalPrice(prices=model.prices)]
    )
    # Off-peak discounts are left out: the standard price is the one that a budget must allow for.
    dated = [p for p in periods if not isinstance(p.constraint, types.TimeOfDateConstraint)]
    last = None
    for period in dated:
        prices = period.prices
        if prices.input_mtok is None or prices.output_mtok is None:
            return
        write = prices.cache_write_mtok or prices.input_mtok
        five = [prices.input_mtok, prices.output_mtok, prices.cache_read_mtok or prices.input_mtok, write]
        five.append(prices.cache_write_1h_mtok or write)
        if five == last:
            continue
        last = five
        since = period.constraint.start_date if period.constraint else ""
        for least in sorted({0, *(tier.start + 1 for price in five for tier in getattr(price, "tiers", []))}):
            yield ",".join([str(since), str(least), *(f"{float(at_size(p, least)):g}" for p in five)])


def at_size(price: Any, tokens: int) -> Any:
    if not isinstance(price, types.TieredPrices):
        return price
    return next((tier.price for tier in reversed(price.tiers) if tokens > tier.start), price.base)


def unusual_tiers(name: str, model: Any) -> Iterator[str]:
    """Today's prices of each tier, as a factor of today's standard ones."""
    today = date.today()
    standard = at_size(model.get_prices(datetime.now(UTC)).input_mtok, 0)
    factors = {}
    for variant in sorted(model.price_variants or [], key=first_day):
        tier = variant.when.get("speed") or variant.when.get("service_tier")
        if tier in USUAL_TIERS and variant.prices.input_mtok and first_day(variant) <= today:
            factors[tier] = round(float(at_size(variant.prices.input_mtok, 0) / standard), 2)
    for tier, factor in factors.items():
        if factor != USUAL_TIERS[tier]:
            yield f'    "{name} {tier}": {factor},'


def first_day(variant: Any) -> date:
    return getattr(variant.constraint, "start_date", date.min)


def models() -> Iterator[tuple[list[str], Any]]:
    """Each model that has prices, with its names."""
    taken: set[str] = set()
    for maker in MAKERS:
        provider = next(provider for provider in providers if provider.id == maker)
        for model in provider.models:
            if any(word in model.id for word in NOT_FOR_CODING) or (maker, model.id[:6]) == (
                "google",
                "claude",
            ):
                continue
            own: list[str] = []
            for id in (model.id, *names(model.match)):
                forms = spellings(id)
                # "-latest" moves from model to model, so it names one only as the model's own id.
                floating = id.endswith("-latest") and id != model.id
                if forms and not floating and forms[0] not in taken and forms[-1] not in own:
                    own.append(forms[0])
                    taken.add(forms[0])
            if own and any(rates(model)):
                yield own, model


if __name__ == "__main__":
    text = TEMPLATE.format(
        version=version("genai-prices"),
        date=date.today(),
        lines="\n".join(f" {' '.join(own)} = {' '.join(rates(model))}" for own, model in models()),
        tiers="\n".join(line for own, model in models() for line in unusual_tiers(own[0], model)),
    )
    Path(price_table.__file__).write_text(text, encoding="utf-8")
