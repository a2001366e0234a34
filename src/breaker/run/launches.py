"""Telling from a command line which harness it starts, and what `breaker run` needs of that one's adapter."""

import os
from collections.abc import Mapping
from dataclasses import dataclass
from itertools import takewhile
from pathlib import PurePath

from breaker import harnesses
from breaker.harnesses.launcher import Launcher
from breaker.harnesses.presence import launcher, setup

_INTERPRETERS = ("node", "bun", "python", "sh", "bash", "dash", "zsh")
_ONLY_PRINT = {"-h", "--help", "-v", "-V", "--version"}


ADAPTERS: dict[str, Launcher] = {name: launcher(name) for name in harnesses.NAMES}


@dataclass(frozen=True)
class Launch:
    harness: str
    arguments: list[str]

    @property
    def adapter(self) -> Launcher:
        return ADAPTERS[self.harness]

    @property
    def title(self) -> str:
        return setup(self.harness).TITLE

    @property
    def words(self) -> list[str]:
        options = takewhile(lambda argument: argument != "--", self.arguments)
        return [
            word for each in options for word in (each.split("=", 1) if each.startswith("--") else [each])
        ]

    @property
    def starts_session(self) -> bool:
        return _ONLY_PRINT.isdisjoint(self.words) and self.adapter.starts_session(self.words)

    def obstacle(self, env: Mapping[str, str], capped: bool) -> str:
        """What in the command itself defeats the run's limits, with the remedy; empty if nothing does."""
        if not self.starts_session:
            return ""
        if capped and (option := self.adapter.hides_spending(self.words)):
            return (
                f"With {option}, {self.title} writes no transcript, so --max-usd cannot count "
                "what it spends. Leave that option out."
            )
        return self.adapter.skips_hooks(self.words, env)


def recognise(command: list[str]) -> Launch | None:
    """A harness may be a script, which its process shows after the interpreter and that one's options."""
    start = 0
    if (
        command
        and PurePath(command[0]).name.lower().removesuffix(".exe").rstrip("0123456789.") in _INTERPRETERS
    ):
        start = next((at for at in range(1, len(command)) if not command[at].startswith("-")), 0)
        if "-c" in command[:start]:
            return None  # a line of code, and no script
    for harness, adapter in ADAPTERS.items():
        if command and os.path.normcase(PurePath(command[start]).name) in _spellings(adapter.PROGRAM):
            return Launch(harness, command[start + 1 :])
    return None


def _spellings(program: str) -> list[str]:
    return [program + suffix for suffix in ("", ".exe", ".cmd", ".js")]
