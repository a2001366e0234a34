"""Proof that a file was written by this user for this project, and did not come with a cloned repo."""

import os
from pathlib import Path

from breaker.model.hashes import digest
from breaker.store import files, lock
from breaker.store.paths import user_folder


def stamp(project: Path) -> str:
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
