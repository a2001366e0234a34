"""Noting which handoff a session's own call has just written, so that no other session gets it."""

from __future__ import annotations

import os

from breaker.core.events import Finished
from breaker.core.lineage import HandoffSaved
from breaker.lean.patterns import pattern
from breaker.store import files, handoffs

TYPE_CHECKING = False
if TYPE_CHECKING:
    from breaker.live.visit import Visit

_FRESH_SECONDS = 600
_FILE_CLOCK_LAG = 0.02
_NAME = pattern(r"\.histori[/\\]{1,2}handoffs[/\\]{1,2}([^/\\\n\"']{1,200}?\.md)")


def attend(visit: Visit) -> None:
    for event in visit.records[:]:
        if not isinstance(event, Finished) or event.agent or event.result.status != "ok":
            continue
        call = event.call
        since = visit.now - _FRESH_SECONDS
        if call.tool.endswith("take_break"):
            mentions = event.result.excerpt
        elif call.change and call.paths:
            mentions = "\n".join(call.paths)
        elif call.kind in ("edit", "run"):
            # A command that names a handoff may only have read it, and it may be another session's.
            mentions, since = call.label, (event.began or visit.now) - _FILE_CLOCK_LAG
        else:
            continue
        for name in dict.fromkeys(_NAME.findall(mentions)):
            path = os.path.join(files.locate(visit.project, handoffs.FOLDER), name)
            if os.path.isfile(path) and os.path.getmtime(path) >= since:
                visit.record(HandoffSaved(name=name))
