"""Proof that a file was written by this user for this project, and did not come with a cloned repo."""

from __future__ import annotations

import os

from breaker.lean.digest import digest
from breaker.store import files, lock
from breaker.store.folders import user_folder


def stamp(project: str) -> str:
    return digest(_key(), os.path.realpath(project))


def _key() -> str:
    path = os.path.join(user_folder(), "key")
    if not (key := files.read(path)):
        os.makedirs(user_folder(), 0o700, exist_ok=True)
        with files.open_log(path) as file:
            lock.acquire(file)
            if not (key := files.read(path)):
                file.write(key := os.urandom(16).hex().encode())
    return key.decode("latin-1")
