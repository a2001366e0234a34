"""The copy of the hook's code that outlives the environment which installed it. Standard library only."""

import hashlib
import marshal
import os
import shlex
import shutil
import subprocess
import sys
import time
from functools import cache
from importlib.util import MAGIC_NUMBER
from pathlib import Path

import breaker
from breaker.harnesses.presence import DATA_FOLDER, LAUNCHER
from breaker.install.bytecode import compile_lean
from breaker.install.start import BUNDLE, LENGTH_BYTES
from breaker.store.drafts import write

_NOT_FOR_HOOKS = (
    "audit",
    "cli",
    "install",
    "plugin",
    "run",
    "track",
    "views",
    "__main__.py",
    "mcp_server.py",
)
_START = f"start.{sys.implementation.cache_tag}.pyc"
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
    """A Python that runs this one's bytecode: no virtual environment, and no version manager's shim."""
    name = f"python3.{sys.version_info.minor}{getattr(sys, 'abiflags', '')}"
    # A Linux distribution's own starts faster, and outlives the versions of pyenv, uv and conda.
    if sys.platform == "linux" and _runs_our_bytecode(system := f"/usr/bin/{name}"):
        return system
    # By way of the prefix, as Homebrew's and uv's are links that survive a patch release.
    stable = Path(sys.base_prefix, "bin", name)
    return str(stable) if stable.is_file() else os.path.realpath(vars(sys)["_base_executable"])


def recorded() -> tuple[str, Path] | None:
    """The interpreter and the script that the launcher names, if it can be read."""
    try:
        python, _, _, script, _ = shlex.split(os.fsdecode(launcher().read_bytes()), comments=True)
    except (OSError, ValueError):
        return None
    return python, Path.home() / script.removeprefix("$HOME/")


def is_current() -> bool:
    """Whether hooks run this very code, undamaged, on an interpreter that exists."""
    found = recorded()
    return bool(
        found and os.access(found[0], os.X_OK) and found[1].parent == folder() and _is_intact(found[1])
    )


def install() -> None:
    """Bring the runtime up to date. The launcher changes last, and in one step."""
    target, previous = folder(), recorded()
    target.parent.mkdir(0o700, parents=True, exist_ok=True)
    if not _is_intact(target / _START):
        build(target)
    script = f"{target.relative_to(Path.home()).as_posix()}/{_START}"
    line = f'{shlex.quote(interpreter())} -I -S "$HOME/{script}" "$2"'
    _update(launcher(), os.fsencode(f"# Written by `breaker init`, and sourced by every hook.\n{line}\n"))
    for old in set(target.parent.glob(f"{_PREFIX}*")) - {target}:
        if previous and old == previous[1].parent:
            old.touch()  # its hooks may still be running
        elif time.time() - old.stat().st_mtime > _GRACE_SECONDS:
            shutil.rmtree(old, ignore_errors=True)


def build(target: Path) -> None:
    """Fill a folder with the hook's source, and its bytecode for this Python."""
    target.mkdir(0o700, parents=True, exist_ok=True)
    code, index = bytearray(), {}
    for name, source in _sources().items():
        _update(target / name, source)
        module = name.removesuffix(".py").removesuffix("/__init__").replace("/", ".")
        compiled = compile_lean(source, name)
        if module == "start":
            _update(target / _START, MAGIC_NUMBER + bytes(12) + compiled)
        else:
            index[module] = name, len(code), len(compiled)
            code += compiled
    table = marshal.dumps(index)
    _update(target / BUNDLE, bytes(code) + table + len(table).to_bytes(LENGTH_BYTES))
    _update((target / _START).with_suffix(".sha256"), _checksum(target / _START))


def _runs_our_bytecode(python: str) -> bool:
    # Debian's minimal package has no json.
    probe = "import importlib.util, json, _blake2, _json; print(importlib.util.MAGIC_NUMBER.hex(), end='')"
    try:
        done = subprocess.run([python, "-I", "-S", "-c", probe], capture_output=True, timeout=30)
    except (OSError, subprocess.TimeoutExpired):
        return False
    return done.stdout == MAGIC_NUMBER.hex().encode()


@cache
def _sources() -> dict[str, bytes]:
    package = Path(breaker.__file__).parent
    paths = [path.relative_to(package) for path in sorted(package.rglob("*.py"))]
    return {
        f"breaker/{path.as_posix()}": (package / path).read_bytes()
        for path in paths
        if path.parts[0] not in _NOT_FOR_HOOKS
    } | {"start.py": (package / "install" / "start.py").read_bytes()}


def _is_intact(start: Path) -> bool:
    expected = _sources() | {start.with_suffix(".sha256").name: _checksum(start)}
    return all(_content(start.parent / name) == data for name, data in expected.items())


def _checksum(start: Path) -> bytes:
    """Of the bytecode for one Python. Compiling again need not give the same bytes."""
    return hashlib.sha256(_content(start) + _content(start.with_suffix(".bundle"))).hexdigest().encode()


def _content(path: Path) -> bytes:
    return path.read_bytes() if path.is_file() else b""


def _update(path: Path, data: bytes) -> None:
    if not path.is_file() or path.read_bytes() != data:
        write(path, data, 0o600)
