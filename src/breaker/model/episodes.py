"""Folding incidents into episodes: the warnings, denials and halt that one trouble brought."""

from collections.abc import Callable, Hashable, Iterable
from typing import Any, Protocol

from breaker.model.incidents import Action


class IncidentLike(Protocol):
    """An `Incident` event, or a line of the log."""

    @property
    def agent(self) -> str: ...

    @property
    def detector(self) -> str: ...

    @property
    def trouble(self) -> Hashable: ...

    @property
    def action(self) -> str: ...


def group[Item](
    items: Iterable[Item], incident_of: Callable[[Any], IncidentLike] = lambda item: item
) -> list[list[Item]]:
    """Items come and go oldest first. Those that only hold an incident need `incident_of`.

    An episode has one agent, detector and trouble. The same trouble after a halt is a new episode.
    """
    episodes: list[list[Item]] = []
    going_on: dict[Hashable, list[Item]] = {}
    for item in items:
        incident = incident_of(item)
        key = incident.agent, incident.detector, incident.trouble
        if key not in going_on:
            going_on[key] = []
            episodes.append(going_on[key])
        going_on[key].append(item)
        if incident.action == Action.HALT:
            del going_on[key]
    return episodes
