"""The detectors that hold whatever the progress: D5's budgets, D4's cap on calls, and D6."""

from breaker.model.config import Config
from breaker.model.events import Event
from breaker.model.incidents import Scope, Trouble
from breaker.model.verdict import Finding
from breaker.model.wording import duration
from breaker.state.session import Session

THINKING_SHARE = 0.9
THINKING_CHARS = 20_000
CHARS_PER_TOKEN = 4

PLAN_NOTICE_PCT = 90


def run_budget(session: Session, event: Event, config: Config) -> Finding | None:
    usd = session.elsewhere.run_usd + session.ledger.own_usd
    if config.run_usd is None or round(usd - config.run_usd, 9) < 0:
        return None
    fact = f"This run has used about ${usd:,.2f} of its ${config.run_usd:,.2f} budget."
    return Finding(trouble=Trouble(f"run {config.run_usd}"), fact=fact, scope=Scope.RUN)


def day_budget(session: Session, event: Event, config: Config) -> Finding | None:
    if not (fact := _day_spending(session, config, share=1)):
        return None
    if (left := session.elsewhere.day_frees_at - event.at) > 0 and event.at:
        fact += f" It frees up in {duration(left + 59)}."
    return Finding(trouble=Trouble(f"day {config.day_usd}"), fact=fact, scope=Scope.DAY)


def soft_day_budget(session: Session, event: Event, config: Config) -> Finding | None:
    fact = config.soft_pct and _day_spending(session, config, share=config.soft_pct / 100)
    if not fact or _day_spending(session, config, share=1):
        return None
    return Finding(trouble=Trouble(f"soft day {config.day_usd}"), fact=fact, advisory=True, scope=Scope.DAY)


def plan_limit(session: Session, event: Event, config: Config) -> Finding | None:
    if config.plan_pct is None or not (finding := _plan_use(session, event, config.plan_pct)):
        return None
    finding.fact += f" The limit is {config.plan_pct:g}%."
    finding.advice, finding.last_word = "Write a handoff now, with a file tool, and end your turn.", True
    return finding


def plan_notice(session: Session, event: Event, config: Config) -> Finding | None:
    if plan_limit(session, event, config) or not (finding := _plan_use(session, event, PLAN_NOTICE_PCT)):
        return None
    finding.advisory = True
    return finding


def session_budget(session: Session, event: Event, config: Config) -> Finding | None:
    if fact := _session_spending(session, config, share=1):
        return Finding(trouble=Trouble(_budget_name(session, config)), fact=fact, scope=Scope.SESSION)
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
    return Finding(trouble=Trouble(f"turn {session.turn}"), fact=fact, scope=Scope.TURN)


def turn_calls(session: Session, event: Event, config: Config) -> Finding | None:
    if config.turn_calls is None or session.turn_calls <= config.turn_calls:
        return None
    fact = f"This turn has used its budget of {config.turn_calls:,} tool calls."
    return Finding(trouble=Trouble(f"calls {session.turn}"), fact=fact, scope=Scope.TURN)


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


def _day_spending(session: Session, config: Config, share: float) -> str:
    usd, cap = session.elsewhere.day_usd, config.day_usd
    if cap is None or round(usd - share * cap, 9) < 0:
        return ""
    return f"All sessions have used about ${usd:,.2f} in the last 24 hours, of a budget of ${cap:,.2f}."


def _plan_use(session: Session, event: Event, percent: float) -> Finding | None:
    window = max(session.plan, key=lambda each: each.percent, default=None)
    if not window or window.percent < percent:
        return None
    fact = f"{window.percent:.0f}% of the plan's {window.label} allowance is used."
    if window.resets_at > event.at > 0:
        fact += f" It starts again in {duration(window.resets_at - event.at + 59)}."
    return Finding(trouble=Trouble(f"plan {window.minutes} {percent}"), fact=fact, scope=Scope.PLAN)
