"""Noting which handoff a session's own call has just written, so that no other session gets it."""

import re

from breaker.features.context import Context
from breaker.model.calls import Kind, Status
from breaker.model.events import Finished, HandoffSaved, Started
from breaker.store import files, handoffs, worktrees
from breaker.store.paths import find_checkout

_FRESH_SECONDS = 600
_FILE_CLOCK_LAG = 0.02
_NAME = re.compile(r"\.histori[/\\]{1,2}handoffs[/\\]{1,2}([^/\\\n\"']{1,200}?\.md)")


def on_event(context: Context) -> None:
    if context.saw(Started):
        _gather(context)
    for event in context.records[:]:
        if not isinstance(event, Finished) or event.agent or event.result.status != Status.OK:
            continue
        call = event.call
        since = context.now - _FRESH_SECONDS
        if call.tool.endswith("take_break"):
            mentions = event.result.excerpt
        elif call.change and call.paths:
            mentions = "\n".join(call.paths)
        elif call.kind in (Kind.EDIT, Kind.RUN):
            # A command that names a handoff may only have read it, and it may be another session's.
            mentions, since = call.label, (event.began or context.now) - _FILE_CLOCK_LAG
        else:
            continue
        for name in dict.fromkeys(_NAME.findall(mentions)):
            _gather(context)
            path = files.locate(context.project, handoffs.FOLDER) / name
            if path.is_file() and path.stat().st_mtime >= since:
                context.record(HandoffSaved(name=name))


def _gather(context: Context) -> None:
    worktrees.gather(find_checkout(context.request.folder), context.project)
