"""How `breaker replay --all` ends: where the dollars went, and what breaker would have saved."""

from collections.abc import Iterator

from breaker.audit.savings import Savings
from breaker.model.config import Config, Mode
from breaker.model.wording import count, dollars
from breaker.views.audits import causes
from breaker.views.layout import Block, Fields, Line, Tone, heading

_METHOD = (
    "At list prices, whatever your plan. The advice is a simulation in which you always take it, and the "
    "work stays the same. The brake's range runs from the looping and waiting after a halt to all that "
    "was spent up to your next prompt."
)


def describe(savings: Savings, config: Config, width: int) -> Iterator[Block]:
    if not (usd := savings.usd):
        yield Line("No request has a price, so there is no saving to count.")
        return
    yield from heading(f"Where the {dollars(usd)} went")
    yield causes.table(savings.usd_by_cause, usd, width)
    yield from heading("What breaker would have saved")
    yield Fields([Line(_by_advice(savings), label="Advice"), Line(_by_brake(savings, config), label="Brake")])
    yield from (Line(), Line(_METHOD, Tone.QUIET))
    yield Line("`breaker init --unattended` turns on both.")


def _by_advice(savings: Savings) -> str:
    if not savings.sessions_advised:
        return "nothing: no session went on in a context that was worth a handoff"
    where = f"handing off in {count(savings.sessions_advised, 'session')}"
    if savings.by_advice < 0:
        return f"nothing: {where} would have cost {dollars(-savings.by_advice)} more"
    return f"about {dollars(savings.by_advice)} ({savings.by_advice / savings.usd:.0%}), by {where}"


def _by_brake(savings: Savings, config: Config) -> str:
    if config.mode != Mode.BRAKE:
        return "nothing: warn mode stops no call"
    least, most = savings.wasted_after_loop_halts, savings.after_loop_halts + savings.past_budgets
    if most < 0.005:
        return "nothing: no request came after a halt"
    amount = " to ".join(dict.fromkeys(map(dollars, (least, most))))
    budgets = f", {dollars(savings.past_budgets)} of it past a budget" if savings.past_budgets else ""
    return f"{amount} ({'at most ' * (dollars(least) != dollars(most))}{most / savings.usd:.1%}){budgets}"
