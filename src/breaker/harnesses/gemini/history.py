"""Where Gemini CLI keeps its transcripts."""

from pathlib import Path

from breaker.harnesses.gemini import setup
from breaker.harnesses.gemini.transcript import project_folder
from breaker.harnesses.transcripts import is_within


def usual_files(project: Path | None) -> list[Path]:
    root = Path(setup.hooks_file(None)).with_name("tmp")
    found = sorted(root.glob("*/chats/session-*.jsonl"))
    return [path for path in found if project is None or is_within(project_folder(path), project)]
