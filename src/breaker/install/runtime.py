"""The copy of the hook's code that outlives the environment which installed it. Standard library only.

All of a user's projects share it, so installing disturbs as little as it can.
"""

import hashlib
import os
import re
import shutil
import time
from functools import cache
from pathlib import Path

import breaker
from breaker import system
from breaker.edit.drafts import write
from breaker.harnesses import presence, protection
from breaker.harnesses.command import DATA_FOLDER, LAUNCHER, STAND_IN, START, for_harness
from breaker.install.interpreter import lasting, runs_the_hook
from breaker.system import programs

_MAIN = b"import sys\n\nfrom breaker.entry import main\n\nsys.exit(main(sys.argv[1:]))\n"
_START = """import os
import sys

sys.path.insert(0, os.path.join(os.path.dirname(__file__), "{folder}"))
from breaker.entry import main

sys.exit(main(sys.argv[1:]))
"""
_PREFIX = "runtime-"
_GRACE_SECONDS = 3600
# Release 0.1.0 replaces the launcher whatever its version, by way of a file with this folder's name.
_BAR = ".hook.sh.breaker-tmp/README"
_WHY_BARRED = b"""\
This folder makes `breaker init` of release 0.1.0 fail, because it would downgrade the hooks of all your
projects. Run init with a later release. To go back to 0.1.0 on purpose, delete this folder.
"""


def command(harness: str) -> str:
    """What starts the hook. An adapter's `entries` put it into the form that its harness needs."""
    return for_harness(harness)


def launcher() -> Path:
    return Path.home() / LAUNCHER


def folder() -> Path:
    """Named after its content, so that an upgrade changes no file that a running hook reads."""
    content = hashlib.sha256(repr(sorted(_sources().items())).encode()).hexdigest()
    return Path.home() / DATA_FOLDER / f"{_PREFIX}{content[:12]}"


def interpreter() -> str:
    """The Python that hooks have, for as long as it works."""
    found = presence.runtime()
    return found.python if found and runs_the_hook(found.python) else lasting()


def newer_version() -> str:
    """The runtime's version, if a later release than this one installed it."""
    found = presence.runtime()
    is_newer = found and found.code.is_dir() and _numbers(found.version) > _numbers(breaker.__version__)
    return found.version if found and is_newer else ""


def is_current() -> bool:
    """Whether hooks run this very code, undamaged, or a later release, on an interpreter that exists."""
    if protection.runtime_fault():
        return False
    return bool(newer_version()) or all(_holds(path, data) for path, data in _files().items())


def install(now: float | None = None) -> None:
    """Bring the runtime up to date, but never back to an earlier release."""
    data, previous = launcher().parent, presence.runtime()
    data.mkdir(0o700, parents=True, exist_ok=True)
    python = interpreter()
    _update(Path.home() / presence.PYTHON_FILE, os.fsencode(f"{python}\n"))
    (Path.home() / presence.NO_PYTHON_FILE).unlink(missing_ok=True)
    if system.WINDOWS:
        _update(Path.home() / f"{STAND_IN}.cmd", programs.batch_file(python, '-I -S "%~dp0start.py" command'))
    if newer_version():
        return
    for path, content in _files().items():
        _update(path, content)
    if not (data / _BAR).parent.is_file():
        _update(data / _BAR, _WHY_BARRED)
    for old in set(data.glob(f"{_PREFIX}*")) - {folder()}:
        if previous and old == previous.code:
            old.touch()  # its hooks may still be running
        elif (now or time.time()) - old.stat().st_mtime > _GRACE_SECONDS:
            shutil.rmtree(old, ignore_errors=True)


def _files() -> dict[Path, bytes]:
    """The launcher comes last, so that hooks change over in one step."""
    code = folder()
    header = f"breaker_version={breaker.__version__} breaker_folder={code.name}\n".encode()
    files = {code / name: content for name, content in _sources().items()}
    files[Path.home() / START] = _START.format(folder=code.name).encode()
    files[Path.home() / STAND_IN] = _sources()["breaker/install/breaker.sh"]
    return files | {launcher(): header + _sources()["breaker/install/hook.sh"]}


@cache
def _sources() -> dict[str, bytes]:
    package = Path(breaker.__file__).parent
    paths = [*package.rglob("*.py"), *package.rglob("*.sh")]
    sources = {path.relative_to(package.parent).as_posix(): path.read_bytes() for path in paths}
    return sources | {"__main__.py": _MAIN}


def _numbers(version: str) -> list[int]:
    return [int(number) for number in re.findall(r"\d+", version)[:3]]


def _holds(path: Path, data: bytes) -> bool:
    return path.is_file() and path.read_bytes() == data


def _update(path: Path, data: bytes) -> None:
    if not _holds(path, data):
        write(path, data, 0o700 if data.startswith(b"#!") else 0o600)
