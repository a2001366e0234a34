"""`~/.histori/curves.jsonl`: signal counts by context size from all projects, a line per model and window."""

from collections.abc import Iterable
from pathlib import Path

from breaker.model.records import decode_all, encode
from breaker.state.fatigue import Curve
from breaker.store import files, lock
from breaker.store.paths import make_user_folder, user_folder


def load() -> dict[str, Curve]:
    """By name."""
    lines = (files.read(_path()) or b"").splitlines()
    return {curve.name: curve for curve in decode_all(lines, Curve)}


def add(counts: Iterable[Curve]) -> bool:
    """Add one session's counts. False if another process holds the file for too long."""
    make_user_folder()
    with files.open_log(user_folder() / "curves.lock") as guard:
        if not lock.acquire(guard, patience=0.2):
            return False
        curves = load()
        for new in counts:
            curve = curves.setdefault(new.name, Curve(model=new.model, window=new.window))
            curve.sessions += new.sessions
            for bucket, (calls, weight) in new.buckets.items():
                curve.add(bucket, calls, weight)
        files.replace(_path(), b"".join(map(encode, curves.values())))
    return True


def _path() -> Path:
    return user_folder() / "curves.jsonl"
