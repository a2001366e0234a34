"""Telling from a command line which harness it starts, and what `breaker run` needs of that one's adapter."""

from collections.abc import Mapping
from dataclasses import dataclass
from itertools import takewhile
from pathlib import Path, PurePath
from typing import Protocol

from breaker import harnesses
from breaker.harnesses.presence import setup
from breaker.harnesses.setup_protocol import Json

_INTERPRETERS = ("node", "bun", "python", "sh", "bash", "dash", "zsh")
_ONLY_PRINT = {"-h", "--help", "-v", "-V", "--version"}


class Adapter(Protocol):
    """An adapter's `launch` module. `words` are the arguments up to `--`, with `--a=b` taken apart."""

    PROGRAM: str

    def starts_session(self, words: list[str]) -> bool: ...

    def skips_hooks(self, words: list[str], env: Mapping[str, str]) -> str:
        """Why no hook can guard this session, with the remedy; empty if nothing says so."""

    def hides_spending(self, words: list[str]) -> str:
        """The option that keeps the session from writing a transcript, if there is one."""

    def hook_options(
        self, words: list[str], entries: Json, scratch: Path, *, installed: bool, plugin: bool
    ) -> list[str] | None:
        """Options that make this one process run the hook `entries`; None if the harness has none.

        `scratch` is an empty folder that lasts as long as the run.
        """

    def transcripts(self, pid: int, env: Mapping[str, str], open_files: list[Path]) -> list[Path] | None:
        """Where a process writes its transcripts, as far as is known yet; None if that is never known."""


ADAPTERS: dict[str, Adapter] = {name: harnesses.part(name, "launch") for name in harnesses.NAMES}


@dataclass(frozen=True)
class Launch:
    harness: str
    arguments: list[str]

    @property
    def adapter(self) -> Adapter:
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
        if command and PurePath(command[start]).name in _spellings(adapter.PROGRAM):
            return Launch(harness, command[start + 1 :])
    return None


def _spellings(program: str) -> list[str]:
    return [program + suffix for suffix in ("", ".exe", ".cmd", ".js")]
