"""What `breaker handoff` shows."""

import os
from pathlib import Path

from breaker.errors import BreakerError
from breaker.store import handoffs
from breaker.store.handoffs import Handoff
from breaker.views.layout import Row, paragraph
from breaker.views.tables import Cell, grid, header
from breaker.views.times import ago

DEFAULT_LIMIT = 20
_NONE_YET = (
    "No handoffs yet. An agent writes one when it tires or is asked to, and breaker when it halts a run."
)


def listing(project: Path, now: float, limit: int, width: int) -> list[Row]:
    """Newest first. A limit of 0 is none."""
    rows = [row for name in handoffs.names(project)[: limit or None] if (row := _row(project, name, now))]
    if not rows:
        return paragraph(_NONE_YET, width)
    table = grid([header("Name", "Written", "Goal"), *rows], width, flexible=2)
    return table + paragraph("`breaker handoff NAME` shows one.", width, "quiet")


def find(project: Path, wanted: str) -> Handoff:
    """By "latest", a path, or any part of a name."""
    names = handoffs.names(project)
    part = os.path.basename(wanted)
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


def _row(project: Path, name: str, now: float) -> list[Cell] | None:
    try:
        handoff = handoffs.load(project, name)
    except BreakerError as error:
        return [name, "-", (str(error).rpartition(name)[2].strip(), "warning")]
    if not handoff:
        return None
    goal = handoff.sections().get("Goal") or handoff.text
    return [name, ago(handoff.at, now), " ".join(goal[:400].split())]
