"""Telling a person's prompt from a machine's."""

from breaker.model.events import Prompted
from breaker.model.hashes import digest

OWN_PROMPT = "[breaker]"
"""How every prompt that breaker itself submits begins."""

_MACHINE_OPENINGS = (
    OWN_PROMPT,
    "<task-notification>",
    "<teammate-message",
    "<ci-monitor-event>",
    "<system_notification>",
    "# Autonomous loop ",
)


def fingerprint(text: str) -> str:
    """Of the start alone, as a harness may cut the prompts that it lists."""
    return digest(text.strip()[:500])


def prompted(text: str, at: float, agent: str = "", id: str = "") -> Prompted:
    human = not agent and not text.lstrip().startswith(_MACHINE_OPENINGS)
    return Prompted(at=at, agent=agent, human=human, id=id, text=text)
