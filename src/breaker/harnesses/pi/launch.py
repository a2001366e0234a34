"""Starting Pi under `breaker run`."""

from pathlib import Path

from breaker.harnesses import hook_files
from breaker.harnesses.launcher import Launcher
from breaker.harnesses.setup_protocol import Json

_COMMANDS = {"auth", "config", "install", "list", "mcp", "remove", "uninstall", "update"}


class PiLauncher(Launcher):
    PROGRAM = "pi"
    RESUME = "pi --session {}"

    def starts_session(self, words: list[str]) -> bool:
        return _COMMANDS.isdisjoint(words[:1]) and {"--export", "--list-models"}.isdisjoint(words)

    def hides_spending(self, words: list[str]) -> str:
        return "--no-session" if "--no-session" in words else ""

    def hook_options(
        self, words: list[str], entries: Json, scratch: Path, *, installed: bool, plugin: bool
    ) -> list[str]:
        """This needs no trust, and outlasts --no-extensions. An installed copy stands down."""
        (extension := scratch / "breaker.js").write_text(hook_files.script("pi"))
        return ["--extension", str(extension)]


LAUNCHER = PiLauncher()
