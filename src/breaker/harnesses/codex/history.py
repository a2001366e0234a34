"""Where Codex keeps its rollouts."""

from pathlib import Path

from breaker.harnesses.codex import folders
from breaker.harnesses.codex.transcript import thread_of
from breaker.harnesses.transcripts import is_within


def usual_files(project: Path | None) -> list[Path]:
    home = Path(folders.own_folder(None))
    files = [path for name in ("sessions", "archived_sessions") for path in (home / name).rglob("*.jsonl")]
    mains = sorted(path for path in files if not thread_of(path).parent)
    return [path for path in mains if project is None or is_within(thread_of(path).folder, project)]
