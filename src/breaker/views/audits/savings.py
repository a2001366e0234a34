"""How `breaker replay --all` ends: where the dollars went, and what breaker would have saved."""

from collections.abc import Iterator

from breaker.audit.savings import Savings
from breaker.model.config import Config, Mode
from breaker.model.wording import dollars
from breaker.views.audits import causes
from breaker.views.layout import Block, Line, Tone, heading

_METHOD = (
    "How this is counted: the most is all that was spent from each halt to your next prompt, or past a "
    "budget. The least is the part after a loop's halt that went on more looping or waiting. The rest may "
    "have been work that you wanted. Dollars are estimates at list prices, whatever your plan."
)


def describe(savings: Savings, config: Config, width: int) -> Iterator[Block]:
    if not (usd := savings.usd):
        yield Line("No request has a price, so there is no saving to count.")
        return
    yield from heading(f"Where the {dollars(usd)} went")
    yield causes.table(savings.usd_by_cause, usd, width)
    yield Line()
    if config.mode != Mode.BRAKE:
        yield Line("Warnings stop nothing, so no saving is counted in warn mode.")
        return
    least, most = savings.wasted_after_loop_halts, savings.after_loop_halts + savings.past_budgets
    if most < 0.005:
        yield Line("The brake would have saved nothing: no request came after a halt.", Tone.STRONG)
        return
    yield Line(_METHOD, Tone.QUIET)
    amount = " to ".join(dict.fromkeys(map(dollars, (least, most))))
    budgets = f", {dollars(savings.past_budgets)} of it past a budget" if savings.past_budgets else ""
    yield Line(f"breaker would have saved {amount} (at most {most / usd:.1%}){budgets}.", Tone.STRONG)
