"""What a scripted model does, in terms that every harness shares.

A script has one step for each model request: a call, a list of parallel calls, a text that ends the
turn, a `Reply`, or a function from the `Request` to any of those. After the last step the model says "done".
"""

from dataclasses import dataclass, field
from pathlib import Path


@dataclass
class Shell:
    command: str
    description: str = "Run a command"


@dataclass
class Read:
    path: Path | str


@dataclass
class Write:
    """Create a file."""

    path: Path | str
    text: str


@dataclass
class Edit:
    """Replace one whole line."""

    path: Path | str
    old: str
    new: str


@dataclass
class Spawn:
    """Start a subagent, which follows the run's `subagent` script."""

    background: bool = False


@dataclass
class Tool:
    """A call in a harness's own terms. Codex takes text for `exec` and `apply_patch`, and has namespaces."""

    name: str
    arguments: dict | str = field(default_factory=dict)
    namespace: str = ""


@dataclass
class Usage:
    input: int = 200
    """Without cache reads and writes."""
    output: int = 50
    cache_read: int = 3000
    cache_write: int = 0
    thinking: int = 0
    """The part of `output` that was thinking."""

    @property
    def context(self):
        return self.input + self.cache_read + self.cache_write


@dataclass
class Reply:
    calls: list = field(default_factory=list)
    text: str = ""
    thinking: str = ""
    usage: Usage = field(default_factory=Usage)
    delay: float = 0.0
    """Seconds of silence before the reply."""
    headers: dict = field(default_factory=dict)


SUBAGENT_TASK = "Carry out the delegated part of the scripted work."


def as_reply(step):
    if isinstance(step, Reply):
        return step
    if isinstance(step, str):
        return Reply(text=step)
    return Reply(calls=step if isinstance(step, list) else [step])
