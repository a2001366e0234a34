"""What `breaker run` needs of an adapter, with the answers that most harnesses share."""

from abc import ABC, abstractmethod
from collections.abc import Mapping
from pathlib import Path

from breaker.harnesses.setup_protocol import Json


class Launcher(ABC):
    """An adapter's `launch` module has one, as `LAUNCHER`.

    `words` are the program's arguments up to `--`, with `--a=b` taken apart.
    """

    PROGRAM: str
    RESUME = ""
    """The command that opens the session `{}` again, if that has been tried."""
    START_SECONDS = 20
    """How long its first hook may take, where no transcript shows that the model is at work."""
    NEEDS_TRANSCRIPT = True
    """False where the hooks' payloads say what was spent."""

    @abstractmethod
    def starts_session(self, words: list[str]) -> bool: ...

    def skips_hooks(self, words: list[str], env: Mapping[str, str]) -> str:
        """Why no hook can guard this session, with the remedy; empty if nothing says so."""
        return ""

    def hides_spending(self, words: list[str]) -> str:
        """The option that keeps the session from writing a transcript, if there is one."""
        return ""

    def hook_options(
        self, words: list[str], entries: Json, scratch: Path, *, installed: bool, plugin: bool
    ) -> list[str] | None:
        """Options that make this one process run the hook `entries`; None if the harness has none.

        `scratch` is an empty folder that lasts as long as the run.
        """
        return None

    def transcripts(self, pid: int, env: Mapping[str, str], open_files: list[Path]) -> list[Path] | None:
        """Where a process writes its transcripts, as far as is known yet; None if that is never known."""
        return None
