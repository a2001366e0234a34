"""`~/.histori/curves.jsonl`: signal counts by context size from all projects, a line per model and window."""

from __future__ import annotations

import os

from breaker.core.knee import Curve
from breaker.lean.record import decode_all, encode
from breaker.store import files, lock
from breaker.store.folders import user_folder


def load() -> dict[str, Curve]:
    """By the name that `fatigue.curve_of` gives."""
    lines = (files.read(_path()) or b"").splitlines()
    return {f"{curve.model} {curve.window}": curve for curve in decode_all(lines, Curve)}


def add(tally: dict[str, dict[str, list[float]]], already_counted_in: list[str]) -> bool:
    """Add one session's counts. False if another process holds the file for too long."""
    os.makedirs(user_folder(), 0o700, exist_ok=True)
    with files.open_log(os.path.join(user_folder(), "curves.lock")) as guard:
        if not lock.acquire(guard, patience=0.2):
            return False
        curves = load()
        for name, buckets in tally.items():
            model, _, window = name.rpartition(" ")
            curve = curves.setdefault(name, Curve(model=model, window=window))
            curve.sessions += name not in already_counted_in
            for bucket, (calls, weight) in buckets.items():
                old_calls, old_weight = curve.buckets.get(bucket, (0, 0))
                curve.buckets[bucket] = [old_calls + calls, old_weight + weight]
        files.replace(_path(), b"".join(map(encode, curves.values())))
    return True


def _path() -> str:
    return os.path.join(user_folder(), "curves.jsonl")
