"""The detectors that hold whatever the progress: D5's budgets, D4's cap on calls, and D6."""

from breaker.model.config import Config
from breaker.model.events import Event
from breaker.model.incidents import Scope, Trouble
from breaker.model.verdict import Finding
from breaker.state.session import Session

THINKING_SHARE = 0.9
THINKING_CHARS = 20_000
CHARS_PER_TOKEN = 4

_WRAP_UP = "What is done and what is left can still be said in a reply."


def run_budget(session: Session, event: Event, config: Config) -> Finding | None:
    usd = session.spent_elsewhere + session.ledger.own_usd
    if config.run_usd is None or round(usd - config.run_usd, 9) < 0:
        return None
    fact = f"This run has used about ${usd:,.2f} of its ${config.run_usd:,.2f} budget."
    return Finding(trouble=Trouble(f"run {config.run_usd}"), fact=fact, scope=Scope.RUN)


def session_budget(session: Session, event: Event, config: Config) -> Finding | None:
    if fact := _session_spending(session, config, share=1):
        return Finding(
            trouble=Trouble(_budget_name(session, config)), fact=fact, advice=_WRAP_UP, scope=Scope.SESSION
        )
    return None


def soft_budget(session: Session, event: Event, config: Config) -> Finding | None:
    if not config.soft_pct or _session_spending(session, config, share=1):
        return None
    if fact := _session_spending(session, config, share=config.soft_pct / 100):
        return Finding(
            trouble=Trouble(f"soft {_budget_name(session, config)}"),
            fact=fact,
            advisory=True,
            scope=Scope.SESSION,
        )
    return None


def turn_budget(session: Session, event: Event, config: Config) -> Finding | None:
    used, limit = session.ledger.turn_tokens, config.turn_tokens
    if limit is None or used < limit:
        return None
    fact = f"This turn has used {used:,} tokens of its budget of {limit:,}."
    return Finding(trouble=Trouble(f"turn {session.turn}"), fact=fact, advice=_WRAP_UP, scope=Scope.TURN)


def turn_calls(session: Session, event: Event, config: Config) -> Finding | None:
    if config.turn_calls is None or session.turn_calls <= config.turn_calls:
        return None
    fact = f"This turn has used its budget of {config.turn_calls:,} tool calls."
    return Finding(trouble=Trouble(f"calls {session.turn}"), fact=fact, advice=_WRAP_UP, scope=Scope.TURN)


def thinking(session: Session, event: Event, config: Config) -> Finding | None:
    """Thinking text is often withheld, and thinking tokens often unreported, so either will do."""
    if not (output := session.ledger.turn_output.get(event.agent)):
        return None
    for thought, total, least, unit in (
        (output.thinking_tokens, output.tokens, THINKING_CHARS / CHARS_PER_TOKEN, "tokens"),
        (output.thinking_chars, output.thinking_chars + output.said_chars, THINKING_CHARS, "characters"),
    ):
        if thought >= max(least, THINKING_SHARE * total):
            share = thought / max(total, thought)
            fact = f"{share:.0%} of this turn's output was thinking ({thought:,} {unit})."
            return Finding(trouble=Trouble(f"thinking {session.turn}"), fact=fact, advisory=True)
    return None


def _session_spending(session: Session, config: Config, share: float) -> str:
    """The fact, if that share of a session budget is used."""
    usd, tokens = session.ledger.budget_usd, session.ledger.budget_tokens
    if config.session_usd is not None and round(usd - share * config.session_usd, 9) >= 0:
        return f"This session has used about ${usd:,.2f} of its ${config.session_usd:,.2f} budget."
    if config.session_tokens is not None and tokens >= round(share * config.session_tokens):
        return f"This session has used {tokens:,} tokens of its budget of {config.session_tokens:,}."
    return ""


def _budget_name(session: Session, config: Config) -> str:
    """A budget that is raised or reset is a new one."""
    return f"budget {config.session_usd} {config.session_tokens} {session.ledger.tokens_before_reset}"
