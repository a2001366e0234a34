"""Telling a person's prompt from a machine's, and a task from a passing word."""

from breaker.model.events import Prompted
from breaker.model.hashes import digest

OWN_PROMPT = "[breaker]"
"""How every prompt that breaker itself submits begins."""

_SHORTEST_TASK = 20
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


def is_substantive(prompt: str) -> bool:
    """Whether it can stand as a session's goal."""
    prompt = prompt.strip()
    if len(prompt) < _SHORTEST_TASK:
        return False
    first_word = prompt.split(maxsplit=1)[0]
    return not first_word.startswith("/") or first_word.count("/") > 1  # a path is no slash command
