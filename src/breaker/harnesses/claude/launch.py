"""Starting Claude Code under `breaker run`."""

import json
import re
from collections.abc import Mapping
from pathlib import Path

from breaker.harnesses.launcher import Launcher
from breaker.harnesses.setup_protocol import Json

# A command that is missing here only gets an option that it has no use for.
_COMMANDS = {"agents", "auth", "doctor", "install", "mcp", "plugin", "plugins", "setup-token", "update"}
_WITHOUT_HOOKS = {"--bare": "CLAUDE_CODE_SIMPLE", "--safe-mode": "CLAUDE_CODE_SAFE_MODE"}
_ELSEWHERE = {"--bg", "--background", "--cloud", "--environment"}
_FEWER_SETTINGS = {"--setting-sources", "--restricted"}


class ClaudeLauncher(Launcher):
    PROGRAM = "claude"
    RESUME = "claude --resume {}"

    def starts_session(self, words: list[str]) -> bool:
        return _COMMANDS.isdisjoint(words[:1])

    def skips_hooks(self, words: list[str], env: Mapping[str, str]) -> str:
        for option, variable in _WITHOUT_HOOKS.items():
            if option in words:
                return f"With {option}, Claude Code skips every hook. Leave that option out."
            if env.get(variable, "").lower() in ("1", "true", "yes", "on"):
                return f"With {variable} set, Claude Code skips every hook. Unset it."
        for option in _ELSEWHERE.intersection(words):
            return f"With {option}, the session runs out of breaker's reach. Use -p instead."
        return ""

    def hides_spending(self, words: list[str]) -> str:
        return "--no-session-persistence" if "--no-session-persistence" in words else ""

    def hook_options(
        self, words: list[str], entries: Json, scratch: Path, *, installed: bool, plugin: bool
    ) -> list[str]:
        """A command that is in several settings runs once. One that is also in a plugin runs twice."""
        has_settings = "--settings" in words
        if (plugin or (installed and has_settings)) and _FEWER_SETTINGS.isdisjoint(words):
            return []
        hooks = scratch / "hooks" / "hooks.json"
        _write(hooks, {"hooks": {event: [entry] for event, entry in entries.items()}})
        if not has_settings:
            return [f"--settings={hooks}"]
        # Only the last --settings counts, and a merged copy would shift the paths in its permission rules.
        _write(scratch / ".claude-plugin" / "plugin.json", {"name": "breaker-run"})
        return [f"--plugin-dir={scratch}"]

    def transcripts(self, pid: int, env: Mapping[str, str], open_files: list[Path]) -> list[Path]:
        own = Path(env.get("CLAUDE_CONFIG_DIR") or Path(env.get("HOME") or Path.home(), ".claude"))
        try:
            running = json.loads((own / "sessions" / f"{pid}.json").read_bytes())
            name, folder = f"{running['sessionId']}.jsonl", re.sub("[^A-Za-z0-9]", "-", running["cwd"])
        except OSError, ValueError, LookupError, TypeError:
            return []
        # A short session writes it only as it ends, so the usual place is named before the file is there.
        return list(own.glob(f"projects/*/{name}")) or [own / "projects" / folder / name]


LAUNCHER = ClaudeLauncher()


def _write(path: Path, content: Json) -> None:
    path.parent.mkdir(exist_ok=True)
    path.write_text(json.dumps(content))
