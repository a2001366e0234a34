"""Where Copilot CLI keeps its transcripts."""

from pathlib import Path

from breaker.harnesses.copilot import setup
from breaker.harnesses.transcripts import is_within, recorded_folder


def usual_files(project: Path | None) -> list[Path]:
    root = Path(setup.own_folder(None), "session-state")
    found = sorted(root.glob("*/events.jsonl"))
    return [path for path in found if project is None or is_within(recorded_folder(path), project)]
