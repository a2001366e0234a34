"""Finding the handoffs that `breaker handoff` shows."""

import os

from breaker.errors import BreakerError
from breaker.store import handoffs
from breaker.store.handoffs import Handoff

NONE_YET = (
    "No handoffs yet. An agent writes one when it tires or is asked to, and breaker when it halts a run."
)


def recent(project: str, limit: int) -> list[Handoff]:
    """Newest first."""
    found = (handoffs.load(project, name) for name in handoffs.names(project)[:limit])
    return [handoff for handoff in found if handoff]


def find(project: str, wanted: str) -> Handoff:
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
            f"No handoff matches {wanted!r}. `breaker handoff` lists them." if names else NONE_YET
        )
    if not (handoff := handoffs.load(project, matches[0])):
        raise BreakerError(f"{matches[0]} is empty. `breaker handoff` lists the others.")
    return handoff


def summary(handoff: Handoff) -> str:
    return " ".join((handoff.sections().get("Goal") or handoff.text)[:400].split())
