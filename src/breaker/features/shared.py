"""What a session shares with the user's others: the day's spending, a run's cap and the plan's use."""

import os

from breaker.features.context import Context
from breaker.model.events import (
    Event,
    Lifted,
    PlanUsed,
    Prompted,
    Reset,
    Spent,
    SpentElsewhere,
    Started,
    Stopped,
)
from breaker.model.hashes import digest
from breaker.spend.prices import cautious_cost, cost_of
from breaker.store import calm, plan, roster

_LISTED_EVERY_SECONDS = 120
_UNIQUE_ID_CHARS = 24


def exchange(context: Context, events: list[Event], run: str) -> list[Event]:
    """Hand in what these events add, and return the totals as events, so that the engine stays pure."""
    request, session, now = context.request, context.session, context.now
    if charges := [_charge(context, event) for event in events if isinstance(event, Spent) and event.tokens]:
        roster.charge(charges)
    if readings := [event for event in events if isinstance(event, PlanUsed)]:
        plan.save(request.harness, readings[-1])
    day = roster.day(now, context.config.day_usd)
    run_usd = roster.spent_by_others(run, request) if run else 0
    totals = SpentElsewhere(run_usd=run_usd, day_usd=day.usd, day_frees_at=day.frees_at)
    windows = plan.current(request.harness, now)
    plan_pct = context.config.plan_pct
    if day.frees_at or (plan_pct is not None and any(each.percent >= plan_pct for each in windows)):
        calm.unmark_all()  # the other sessions may have been far from it when they last looked
    return [
        *([totals] if totals != session.elsewhere else []),
        *([PlanUsed(at=now, windows=windows)] if windows != session.plan else []),
    ]


def list_session(context: Context, run: str) -> None:
    if context.saw(Reset, Lifted) and not context.request.from_hook:
        return  # a person's command does not know the session's folder
    is_due = context.now - context.checkpoint.listed_at > _LISTED_EVERY_SECONDS
    if is_due or context.saw(Started, Prompted, Stopped) or (run and context.saw(Spent)):
        roster.save(context.project, context.request, run, context.session.ledger.own_usd, context.now)
        context.checkpoint.listed_at = context.now


def _charge(context: Context, spent: Spent) -> roster.Charge:
    usd = cost_of(spent, context.config.prices)
    # A fork repeats its parent's messages. But a local server may just number them, in every session anew.
    scope = context.request.harness if len(spent.message) >= _UNIQUE_ID_CHARS else context.request.session
    name = digest(scope, spent.message) if spent.message else os.urandom(8).hex()
    at = min(spent.at or context.now, context.now)
    return roster.Charge(name, at, cautious_cost(spent.tokens) if usd is None else usd)
