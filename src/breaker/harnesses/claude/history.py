"""Where Claude Code keeps its transcripts."""

import os
import re
from pathlib import Path

from breaker.harnesses.claude import setup
from breaker.harnesses.transcripts import is_within, recorded_folder

_MAX_FOLDER_NAME = 200


def usual_files(project: Path | None) -> list[Path]:
    root = Path(setup.user_folder(), "projects")
    if project is None:
        return sorted(root.glob("*/*.jsonl"))
    # Folders are named after the launch folder, but `a/b` and `a-b` get the same name.
    names = {re.sub(r"[^A-Za-z0-9]", "-", each) for each in (str(project), os.path.realpath(project))}
    found = {path for name in names for path in root.glob(f"{name[:_MAX_FOLDER_NAME]}*/*.jsonl")}
    return sorted(path for path in found if is_within(recorded_folder(path), project))
