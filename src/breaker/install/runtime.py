"""The copy of the hook's code that outlives the environment which installed it. Standard library only."""

import hashlib
import os
import shlex
import shutil
import subprocess
import sys
import time
from functools import cache
from pathlib import Path

import breaker
from breaker.edit.drafts import write
from breaker.harnesses.presence import DATA_FOLDER, LAUNCHER

_MAIN = b"import sys\n\nfrom breaker.hook import main\n\nmain(sys.argv[1])\n"
_PREFIX = "runtime-"
_GRACE_SECONDS = 3600


def command(harness: str) -> str:
    """What goes into settings. Never change it: Codex distrusts a changed command.

    The launcher is sourced, which saves a second shell. Whatever happens to it, nothing is printed and the
    status is 0. With no launcher, `cat` takes the input, so that the harness meets no broken pipe.
    """
    return (
        f"trap 'exit 0' EXIT; exec 2>/dev/null; set -- \"$HOME/{LAUNCHER}\" {harness}; "
        'test -r "$1" && . "$1" || cat >/dev/null'
    )


def launcher() -> Path:
    return Path.home() / LAUNCHER


def folder() -> Path:
    """Named after its content, so that an upgrade changes no file that a running hook reads."""
    content = hashlib.sha256(repr(sorted(_sources().items())).encode()).hexdigest()
    return Path.home() / DATA_FOLDER / f"{_PREFIX}{content[:12]}"


@cache
def interpreter() -> str:
    """A Python of this minor version that is no virtual environment, and no version manager's shim."""
    name = f"python3.{sys.version_info.minor}{getattr(sys, 'abiflags', '')}"
    # A Linux distribution's own starts faster, and outlives the versions of pyenv, uv and conda.
    if sys.platform == "linux" and _runs_the_hook(system := f"/usr/bin/{name}"):
        return system
    # By way of the prefix, as Homebrew's and uv's are links that survive a patch release.
    stable = Path(sys.base_prefix, "bin", name)
    return str(stable) if stable.is_file() else os.path.realpath(vars(sys)["_base_executable"])


def recorded() -> tuple[str, Path] | None:
    """The interpreter and the folder that the launcher names, if it can be read."""
    try:
        python, _, _, script, _ = shlex.split(os.fsdecode(launcher().read_bytes()), comments=True)
    except (OSError, ValueError):
        return None
    return python, Path.home() / script.removeprefix("$HOME/")


def is_current() -> bool:
    """Whether hooks run this very code, undamaged, on an interpreter that exists."""
    found = recorded()
    return bool(found and os.access(found[0], os.X_OK) and found[1] == folder() and _is_intact(found[1]))


def install() -> None:
    """Bring the runtime up to date. The launcher changes last, and in one step."""
    target, previous = folder(), recorded()
    target.parent.mkdir(0o700, parents=True, exist_ok=True)
    for name, source in _sources().items():
        _update(target / name, source)
    script = target.relative_to(Path.home()).as_posix()
    line = f'{shlex.quote(interpreter())} -I -S "$HOME/{script}" "$2"'
    _update(launcher(), os.fsencode(f"# Written by `breaker init`, and sourced by every hook.\n{line}\n"))
    for old in set(target.parent.glob(f"{_PREFIX}*")) - {target}:
        if previous and old == previous[1]:
            old.touch()  # its hooks may still be running
        elif time.time() - old.stat().st_mtime > _GRACE_SECONDS:
            shutil.rmtree(old, ignore_errors=True)


def _runs_the_hook(python: str) -> bool:
    probe = "import json, sqlite3"  # minimal builds lack them
    try:
        done = subprocess.run([python, "-I", "-S", "-c", probe], capture_output=True, timeout=30)
    except (OSError, subprocess.TimeoutExpired):
        return False
    return done.returncode == 0


@cache
def _sources() -> dict[str, bytes]:
    package = Path(breaker.__file__).parent
    paths = sorted(package.rglob("*.py"))
    return {path.relative_to(package.parent).as_posix(): path.read_bytes() for path in paths} | {
        "__main__.py": _MAIN
    }


def _is_intact(runtime: Path) -> bool:
    return all(_holds(runtime / name, data) for name, data in _sources().items())


def _holds(path: Path, data: bytes) -> bool:
    return path.is_file() and path.read_bytes() == data


def _update(path: Path, data: bytes) -> None:
    if not _holds(path, data):
        write(path, data, 0o600)
