"""What lies outside the scratch machines. It needs no package, so any Python can install the harnesses."""

import atexit
import os
import shutil
import tempfile
from functools import cache
from pathlib import Path

REPO = Path(__file__).parents[2]
OUTER_ENV = dict(os.environ)
"""The environment that pytest started in, for finding harnesses and reaching a package index."""
HARNESS_PROGRAMS = {"claude", "codex", "gemini", "copilot", "cursor-agent", "opencode", "pi"}


@cache
def windows_variables():
    """What programs need there, with a PATH that has only the system's programs, PowerShell and git."""
    found = (shutil.which(name, path=OUTER_ENV["PATH"]) for name in ("pwsh", "git", "cmd"))
    kept = ("SYSTEMROOT", "COMSPEC", "PATHEXT", "TEMP", "TMP", "PYTHONUTF8")
    path = os.pathsep.join(os.path.dirname(program) for program in found if program)
    return {name: OUTER_ENV[name] for name in kept if name in OUTER_ENV} | {"PATH": path}


@cache
def without_harnesses(path):
    """A PATH with the same programs, less any harness of this machine's own, which init would start."""
    folders = [Path(folder) for folder in str(path).split(os.pathsep) if folder]
    if not any((folder / name).exists() for folder in folders for name in HARNESS_PROGRAMS):
        return str(path)
    links = Path(tempfile.mkdtemp(prefix="programs-"))
    atexit.register(shutil.rmtree, links)
    programs = {each.name: each for folder in reversed(folders) for each in folder.glob("*")}
    for name in programs.keys() - HARNESS_PROGRAMS:
        (links / name).symlink_to(programs[name])
    return str(links)
