"""What a reply cannot carry waits in the checkpoint, for one that can."""

from breaker.engine.messages import for_person
from breaker.features.context import Context
from breaker.model.incidents import Action, Scope

_MOST = 12


def sort_out(context: Context, own_context: list[str]) -> None:
    """`own_context` is what the engine said to the request's agent, before the features added theirs."""
    request, verdict, checkpoint = context.request, context.verdict, context.checkpoint
    if not request.heard:
        checkpoint.queued_for_user += verdict.notices
    if request.agent:
        _keep_for_main_agent(context, own_context)
    else:
        _pass_on(context)
    del checkpoint.queued_for_model[:-_MOST], checkpoint.queued_for_user[:-_MOST]


def _keep_for_main_agent(context: Context, own_context: list[str]) -> None:
    """Goals and handoffs are not a subagent's. A budget is everyone's, and its notices may go unseen."""
    verdict, checkpoint = context.verdict, context.checkpoint
    checkpoint.queued_for_model += verdict.context[len(own_context) :]
    verdict.context = own_context
    for incident in verdict.incidents:
        if incident.action is Action.WARN:
            checkpoint.queued_for_model += [] if incident.scope is Scope.LOOP else [incident.reason]
            checkpoint.queued_for_user.append(for_person(incident))
    waiting = checkpoint.queued_for_subagents.pop(context.request.agent, []) + own_context
    if context.request.heard:
        verdict.context = waiting
    elif waiting:
        checkpoint.queued_for_subagents[context.request.agent] = waiting[-_MOST:]


def _pass_on(context: Context) -> None:
    """Give the main agent as much of the waiting context as this reply can carry."""
    request, verdict, checkpoint = context.request, context.verdict, context.checkpoint
    if request.heard:
        verdict.notices = list(dict.fromkeys(checkpoint.queued_for_user + verdict.notices))
        checkpoint.queued_for_user = []
    waiting = list(dict.fromkeys(checkpoint.queued_for_model + verdict.context))
    verdict.context, room = [], request.context_bytes
    while request.heard and request.model_hears and waiting:
        room -= len(waiting[0].encode(errors="replace")) + len("\n\n")
        if room < 0 and verdict.context:
            break
        verdict.context.append(waiting.pop(0))
    checkpoint.queued_for_model = waiting
