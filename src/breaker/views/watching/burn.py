"""What a session has spent, against each of its budgets. What is not known is never shown as 0."""

from breaker.model.config import Config
from breaker.model.incidents import Detector
from breaker.model.wording import dollars, quote, tokens
from breaker.spend.prices import CAUTIOUS_IN_WORDS
from breaker.state.session import Session
from breaker.views.layout import (
    Line,
    Tone,
)


def burn(state: Session, config: Config) -> list[Line]:
    ledger = state.ledger
    if not ledger.tokens:
        lines = [Line("no token counts from the harness so far", tone=Tone.QUIET)]
    else:
        lines = [
            *_dollar_lines(state, config),
            _gauge(ledger.budget_tokens, config.session_tokens, "tokens", config),
            _gauge(ledger.turn_tokens, config.turn_tokens, "tokens in this turn", config),
        ]
    calls = f"{state.turn_calls:,}"
    limit = config.turn_calls if config.enabled(Detector.RUNAWAY_TURN) else None
    lines.append(_against(calls, state.turn_calls, limit, f"{limit or 0:,}", "calls in this turn", config))
    if ledger.tokens_before_reset:
        usd = (
            f" ({dollars(ledger.usd_before_reset)})"
            if ledger.usd_before_reset and not ledger.unpriced
            else ""
        )
        lines.append(
            Line(
                f"and {tokens(ledger.tokens_before_reset)} tokens{usd} before the last reset",
                tone=Tone.QUIET,
            )
        )
    return lines


def _dollar_lines(state: Session, config: Config) -> list[Line]:
    ledger, limit = state.ledger, config.session_usd if config.enabled(Detector.BUDGET) else None
    used = ledger.budget_usd
    amount = "under $0.01" if 0 < used < 0.005 else dollars(used)
    prices = "at list and cautious prices" if ledger.unpriced else "at list prices"
    lines = [_against(amount, used, limit, dollars(limit or 0), prices, config)]
    if ledger.unpriced:
        models = ", ".join(quote(model) or "an unnamed model" for model in ledger.unpriced)
        text = f"unpriced: {models}, counted at {CAUTIOUS_IN_WORDS}."
        lines.append(Line(text, Tone.WARNING, remedy="Set `prices` in the config."))
    return lines


def _gauge(used: int, limit: int | None, unit: str, config: Config) -> Line:
    limit = limit if config.enabled(Detector.BUDGET) else None
    return _against(tokens(used), used, limit, tokens(limit or 0), unit, config)


def _against(amount: str, used: float, limit: float | None, most: str, unit: str, config: Config) -> Line:
    if limit is None:
        return Line(f"{amount} {unit} (no budget)")
    percent = int(100 * used / limit + 1e-9)
    tone = Tone.BAD if percent >= 100 else Tone.WARNING if 0 < config.soft_pct <= percent else Tone.PLAIN
    return Line(f"{amount} of {most} {unit} ({percent}%)", tone=tone)
