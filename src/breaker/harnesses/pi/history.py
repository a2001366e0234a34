"""Where Pi keeps its transcripts."""

import os
from pathlib import Path

from breaker.harnesses.pi.setup import SETUP
from breaker.harnesses.transcripts import is_within, recorded_folder


def usual_files(project: Path | None) -> list[Path]:
    found = set(SETUP.own_folder(None).glob("sessions/*/*.jsonl"))
    if moved := os.environ.get("PI_CODING_AGENT_SESSION_DIR"):
        found.update(Path(moved).expanduser().glob("*.jsonl"))
    return [path for path in sorted(found) if project is None or is_within(recorded_folder(path), project)]
