"""Asking for a handoff when the plan's use has reached the limit that the person set."""

from breaker.features import nudge
from breaker.features.context import Context
from breaker.model.incidents import Action, Scope
from breaker.store.paths import find_checkout


def on_event(context: Context) -> None:
    request, verdict = context.request, context.verdict
    if any(each.scope is Scope.PLAN and each.action is Action.DENY for each in verdict.incidents):
        verdict.reason += f" {nudge.request(find_checkout(request.folder), request.session, context.now)}"
