"""D4 for waits that bring nothing: advice first, and a denial if nothing shows life."""

from breaker.model.calls import Call
from breaker.model.config import Config
from breaker.model.events import Attempted, Finished
from breaker.model.incidents import Trouble
from breaker.model.verdict import Finding
from breaker.model.wording import duration, quote, tokens
from breaker.state.history import History
from breaker.state.session import Session

_DEAD_SHARE = 2 / 3
"""Of `runawayCalls`: waits with no sign of life get their advice sooner."""
_WAITS_AFTER_ADVICE = 3
_RUNAWAYS_TO_DOUBT = 6
"""In `runawayMs`: for so long, a status such as "running" is believed."""
_LOOK_AT_IT = "Check that what is waited for is alive, wait once for longer, or report that it is stuck."


def costly(session: Session, event: Finished, config: Config) -> Finding | None:
    history = session.agent(event.agent).history
    if event.call.sleeps and history.dead_waits >= _DEAD_SHARE * config.runaway_calls:
        finding = _dead(history, event.call)
        finding.advisory = True
        return finding
    if history.waits < config.runaway_calls:
        return None
    fact = f"{history.waits} waits in a row have brought nothing new, and each costs a model request"
    if not event.agent and (context := session.fatigue.context):
        fact += f" of about {tokens(context)} tokens"
    advice = "One long wait costs as much as one short one."
    calls = [step.number for step in history.steps[-history.waits :]]
    return Finding(trouble=Trouble("waiting"), fact=f"{fact}.", advice=advice, calls=calls, advisory=True)


def endless(session: Session, event: Attempted, config: Config) -> Finding | None:
    history, call = session.agent(event.agent).history, event.call
    if not (call.sleeps and has_waited_out(history, config)):
        return None
    waits = [step for step in history.steps if step.waited and step.target == call.target]
    # Another way to wait for the same thing is denied once, and then gets its chance.
    is_first_denial = history.denied_at <= history.steps[-1].number
    if any(is_first_denial or step.key == call.key for step in waits):
        return _dead(history, call)
    return None


def has_waited_out(history: History, config: Config, more: int = 0) -> bool:
    """Whether the waits would be too many after so many more, which may be of any length."""
    if history.dead_waits + more >= _DEAD_SHARE * config.runaway_calls + _WAITS_AFTER_ADVICE:
        return True
    is_long = more > 0 or history.wait_seconds * 1000 >= _RUNAWAYS_TO_DOUBT * config.runaway_ms
    return is_long and history.waits + more >= 2 * config.runaway_calls


def _dead(history: History, call: Call) -> Finding:
    calls = [step.number for step in history.steps if step.waited and not step.progress]
    waits = f"{history.dead_waits} waits have shown no sign of life"
    if history.dead_waits <= history.waits:
        spent = f"{history.waits} waits and {duration(history.wait_seconds)}"
        waits = f"Since call {history.progress_at or 1}, {spent} have brought nothing new"
    return Finding(
        trouble=Trouble("waiting"),
        fact=f"{waits}. `{quote(call.label)}` is one more.",
        advice=_LOOK_AT_IT,
        calls=calls,
        excerpt=call.label,
    )
