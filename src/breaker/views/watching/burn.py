"""What a session has spent, against each of its budgets. What is not known is never shown as 0."""

from breaker.model.config import Config
from breaker.model.incidents import Detector
from breaker.model.wording import dollars, quote, tokens
from breaker.spend.prices import CAUTIOUS_IN_WORDS
from breaker.state.session import Session
from breaker.views.layout import Line, Tone


def burn(state: Session, config: Config) -> list[Line]:
    ledger = state.ledger
    if not (ledger.tokens or ledger.tokens_before_reset):
        lines = [Line("no token counts from the harness so far", tone=Tone.QUIET)]
    else:
        lines = [
            *_dollar_lines(state, config),
            _gauge(ledger.budget_tokens, config.session_tokens, "tokens", config),
            *_earlier(state),
            _gauge(ledger.turn_tokens, config.turn_tokens, "tokens in this turn", config),
        ]
    calls = f"{state.turn_calls:,}"
    limit = config.turn_calls if config.enabled(Detector.RUNAWAY_TURN) else None
    lines.append(against(calls, state.turn_calls, limit, f"{limit or 0:,}", "calls in this turn", config))
    return lines


def as_json(state: Session, config: Config) -> dict[str, object]:
    """What counts against each budget. A limit that is off is null."""
    ledger, budgets = state.ledger, config.enabled(Detector.BUDGET)
    known = bool(ledger.tokens or ledger.tokens_before_reset)
    spending = {
        "usd": (round(ledger.budget_usd, 6), config.session_usd),
        "tokens": (ledger.budget_tokens, config.session_tokens),
        "turn_tokens": (ledger.turn_tokens, config.turn_tokens),
    }
    calls = config.turn_calls if config.enabled(Detector.RUNAWAY_TURN) else None
    return {
        name: {"used": used if known else None, "limit": limit if budgets else None}
        for name, (used, limit) in spending.items()
    } | {"turn_calls": {"used": state.turn_calls, "limit": calls}}


def _earlier(state: Session) -> list[Line]:
    """A reset takes spending out of the budgets. An automatic restart carries it over into them."""
    ledger = state.ledger
    if not (before := ledger.tokens_before_reset):
        return []
    usd = (
        f" ({dollars(abs(ledger.usd_before_reset))})"
        if ledger.usd_before_reset and not ledger.unpriced
        else ""
    )
    amount = f"{tokens(abs(before))} tokens{usd}"
    text = (
        f"and {amount} before the last reset"
        if before > 0
        else f"including {amount} from before an automatic restart"
    )
    return [Line(text, Tone.QUIET)]


def _dollar_lines(state: Session, config: Config) -> list[Line]:
    ledger, limit = state.ledger, config.session_usd if config.enabled(Detector.BUDGET) else None
    used = ledger.budget_usd
    amount = "under $0.01" if 0 < used < 0.005 else dollars(used)
    prices = "at list and cautious prices" if ledger.unpriced else "at list prices"
    lines = [against(amount, used, limit, dollars(limit or 0), prices, config)]
    if ledger.unpriced:
        models = ", ".join(quote(model) or "an unnamed model" for model in ledger.unpriced)
        text = f"unpriced: {models}, counted at {CAUTIOUS_IN_WORDS}."
        lines.append(Line(text, Tone.WARNING, remedy="Set `prices` in the config."))
    return lines


def _gauge(used: int, limit: int | None, unit: str, config: Config) -> Line:
    limit = limit if config.enabled(Detector.BUDGET) else None
    return against(tokens(used), used, limit, tokens(limit or 0), unit, config)


def against(amount: str, used: float, limit: float | None, most: str, unit: str, config: Config) -> Line:
    if limit is None:
        return Line(f"{amount} {unit} (no budget)")
    percent = int(100 * used / limit + 1e-9)
    tone = Tone.BAD if percent >= 100 else Tone.WARNING if 0 < config.soft_pct <= percent else Tone.PLAIN
    return Line(f"{amount} of {most} {unit} ({percent}%)", tone=tone)
