"""Importing the hook's modules from one file of bytecode, as the hook in settings does."""

import os
import sys

from breaker.install.start import Bundle
from breaker.lean.digest import digest

_SOURCE = os.path.dirname(os.path.dirname(os.path.dirname(__file__)))


def use(data_folder: str) -> None:
    """A local plugin is read in place, so its source can change at any time."""
    folder = f"{data_folder}/code-{digest(_SOURCE, sys.version)}"
    try:
        bundle = Bundle(folder)
        with open(f"{folder}/version", "rb", buffering=0) as file:
            if file.read() == _version(bundle):
                bundle.take_over_imports()
                return
    except (OSError, EOFError, ValueError):
        pass
    try:
        _build(folder)
    except OSError:
        pass  # the source will do


def _build(folder: str) -> None:
    from breaker.plugin.caches import prune

    prune(os.path.dirname(folder))
    os.makedirs(folder, 0o700, exist_ok=True)  # where this fails, the slow imports are spared
    from pathlib import Path

    from breaker.install import runtime

    runtime.build(path := Path(folder))
    (path / "version").write_bytes(_version(Bundle(folder)))


def _version(bundle: Bundle) -> bytes:
    return b"%d" % sum([os.stat(f"{_SOURCE}/{file}").st_ctime_ns for file, _, _ in bundle.modules.values()])
