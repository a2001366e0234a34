"""Starting Cursor's CLI under `breaker run`. It has no option that adds hooks, so they must be installed."""

from collections.abc import Mapping
from pathlib import Path

from breaker.harnesses.setup_protocol import Json

PROGRAM = "cursor-agent"


def starts_session(words: list[str]) -> bool:
    return not {"-p", "--print"}.isdisjoint(words)


def skips_hooks(words: list[str], env: Mapping[str, str]) -> str:
    return ""


def hides_spending(words: list[str]) -> str:
    return ""


def hook_options(words: list[str], entries: Json, scratch: Path, *, installed: bool, plugin: bool) -> None:
    return None


def transcripts(pid: int, env: Mapping[str, str], open_files: list[Path]) -> None:
    return None
