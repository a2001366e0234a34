from collections.abc import Iterator
from pathlib import Path
from typing import Annotated

from breaker.commands.command import Command, Panel
from breaker.commands.parameters import Argument, Caller, Option
from breaker.errors import BreakerError
from breaker.store import handoffs
from breaker.store.handoffs import Handoff
from breaker.views.layout import (
    Block,
    Cells,
    Line,
    Span,
    Table,
    Tone,
    Verbatim,
    header,
)
from breaker.views.times import ago

_NAME = Argument("[NAME]", 'The one to show: part of its name, or "latest".')
_LIMIT = Option("--limit", "The latest N, or 0 for all.", "N", short="-n")
_NONE_YET = (
    "No handoffs yet. An agent writes one when it tires or is asked to, and breaker when it halts a run."
)


def handoff(
    caller: Caller, name: Annotated[str | None, _NAME] = None, limit: Annotated[int, _LIMIT] = 20
) -> Iterator[Block]:
    """List the handoffs, newest first, or show one.

    Example: breaker handoff latest
    """
    if name:
        yield Verbatim(find(caller.project, name).text)
        return
    names = handoffs.names(caller.project)[: limit or None]
    if rows := [row for each in names if (row := _row(caller.project, each, caller.now))]:
        yield Table([header("Name", "Written", "Goal"), *rows], flexible=2)
        yield Line("`breaker handoff NAME` shows one.", Tone.QUIET)
    else:
        yield Line(_NONE_YET)


def find(project: Path, wanted: str) -> Handoff:
    """By "latest", a path, or any part of a name."""
    names = handoffs.names(project)
    part = Path(wanted).name
    matches = (
        names[:1] if wanted == "latest" else [part] if part in names else [n for n in names if part in n]
    )
    if len(matches) > 1:
        raise BreakerError(f"{len(matches)} handoffs match {wanted!r}. Give more of the name.")
    if not matches:
        raise BreakerError(
            f"No handoff matches {wanted!r}. `breaker handoff` lists them." if names else _NONE_YET
        )
    if not (handoff := handoffs.load(project, matches[0])):
        raise BreakerError(f"{matches[0]} is empty. `breaker handoff` lists the others.")
    return handoff


def _row(project: Path, name: str, now: float) -> Cells | None:
    try:
        handoff = handoffs.load(project, name)
    except BreakerError as error:
        return [name, "-", Span(str(error).rpartition(name)[2].strip(), Tone.WARNING)]
    if not handoff:
        return None
    goal = handoff.sections().get("Goal") or handoff.text
    return [name, ago(handoff.at, now), " ".join(goal[:400].split())]


COMMAND = Command(handoff, Panel.LOOK)
