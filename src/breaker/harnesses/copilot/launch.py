"""Starting Copilot CLI under `breaker run`. It has no option that adds hooks, so they must be installed."""

from collections.abc import Mapping
from pathlib import Path

from breaker.harnesses.setup_protocol import Json

PROGRAM = "copilot"


def starts_session(words: list[str]) -> bool:
    return not {"-p", "--prompt"}.isdisjoint(words)


def skips_hooks(words: list[str], env: Mapping[str, str]) -> str:
    return ""


def hides_spending(words: list[str]) -> str:
    return ""


def hook_options(words: list[str], entries: Json, scratch: Path, *, installed: bool, plugin: bool) -> None:
    return None


def transcripts(pid: int, env: Mapping[str, str], open_files: list[Path]) -> list[Path]:
    return [path.with_name("events.jsonl") for path in open_files if path.match("session-state/*/inuse.*")]
