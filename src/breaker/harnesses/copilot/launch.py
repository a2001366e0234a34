"""Starting Copilot CLI under `breaker run`. It has no option that adds hooks, so they must be installed."""

from collections.abc import Mapping
from pathlib import Path

from breaker.harnesses.launcher import Launcher


class CopilotLauncher(Launcher):
    PROGRAM = "copilot"
    RESUME = "copilot --resume={}"

    def starts_session(self, words: list[str]) -> bool:
        return not {"-p", "--prompt"}.isdisjoint(words)

    def transcripts(self, pid: int, env: Mapping[str, str], open_files: list[Path]) -> list[Path]:
        return [
            path.with_name("events.jsonl") for path in open_files if path.match("session-state/*/inuse.*")
        ]


LAUNCHER = CopilotLauncher()
