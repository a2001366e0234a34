"""Choosing the Python on which hooks run. find_python.sh runs this file alone, to try a candidate."""

import os
import subprocess
import sys
from pathlib import Path

# Minimal builds lack these modules.
_PROBE = "import json, sqlite3, sys; sys.exit(sys.version_info < (3, 15))"


def lasting() -> str:
    """A Python of this minor version that is no virtual environment, and no version manager's shim."""
    name = f"python3.{sys.version_info.minor}{getattr(sys, 'abiflags', '')}"
    # A Linux distribution's own starts faster, and outlives the versions of pyenv, uv and conda.
    if sys.platform == "linux" and runs_the_hook(system := f"/usr/bin/{name}"):
        return system
    # By way of the prefix, as Homebrew's and uv's are links that survive a patch release.
    stable = Path(sys.base_prefix, "python.exe" if sys.platform == "win32" else f"bin/{name}")
    return str(stable if stable.is_file() else Path(sys.executable).resolve())


def runs_the_hook(python: str) -> bool:
    try:
        done = subprocess.run([python, "-I", "-S", "-c", _PROBE], capture_output=True, timeout=30)
    except OSError, ValueError, subprocess.TimeoutExpired:
        return False
    return done.returncode == 0


if __name__ == "__main__":
    if not runs_the_hook(python := lasting()):
        sys.exit(1)
    sys.stdout.buffer.write(os.fsencode(python))
