"""Proof that a file was written by this user for this project, and did not come with a cloned repo."""

import os
from pathlib import Path

from breaker.model.hashes import digest
from breaker.store import files, lock
from breaker.store.paths import make_user_folder, user_folder


def stamp(project: Path) -> str:
    return digest(_key(), os.path.realpath(project))


def _key() -> str:
    path = user_folder() / "key"
    if not (key := files.read(path)):
        make_user_folder()
        with files.open_log(path) as file:
            lock.acquire(file)
            if not (key := files.read(path)):
                file.write(key := os.urandom(16).hex().encode())
    return key.decode("latin-1")
