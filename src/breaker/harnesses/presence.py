"""Where breaker's hooks are: in which settings files, and whether this machine has their code."""

import os
import re
import shlex
from pathlib import Path
from typing import NamedTuple

from breaker import harnesses
from breaker.edit.drafts import MAX_BYTES
from breaker.harnesses.command import DATA_FOLDER as DATA_FOLDER
from breaker.harnesses.command import LAUNCHER as LAUNCHER
from breaker.harnesses.launcher import Launcher
from breaker.harnesses.setup_protocol import Scope, Setup, Source

PYTHON_FILE = f"{DATA_FOLDER}/python"
NO_PYTHON_FILE = f"{DATA_FOLDER}/warned"
"""There from a search for a Python that was in vain, until one is found."""


class Runtime(NamedTuple):
    """What the launcher starts."""

    version: str
    code: Path
    python: str


def setup(harness: str) -> Setup:
    found: Setup = harnesses.part(harness, "setup").SETUP
    return found


def launcher(harness: str) -> Launcher:
    found: Launcher = harnesses.part(harness, "launch").LAUNCHER
    return found


def installed(project: Path) -> dict[str, list[Scope]]:
    """For each harness that has our hooks, where they are."""
    return {harness: found for harness in harnesses.NAMES if (found := scopes(harness, project))}


def scopes(harness: str, folder: Path) -> list[Scope]:
    return list(dict.fromkeys(source.scope for source in sources(harness, folder)))


def sources(harness: str, folder: Path) -> list[Source]:
    """The files with our hooks that the harness loads when started in `folder`."""
    # In the home folder, the project's file is the user's.
    by_file = {source.file: source for source in setup(harness).sources(folder)}
    return [source for file, source in by_file.items() if has_hooks(harness, file)]


def has_hooks(harness: str, file: Path) -> bool:
    return mentions(file, f'{LAUNCHER}\\" {harness};')


def has_runtime() -> bool:
    """Without it, hooks in settings do nothing, as on the machine of a teammate who lacks breaker."""
    return (Path.home() / LAUNCHER).is_file()


def runtime() -> Runtime | None:
    """None if the launcher is missing or damaged."""
    text = _text(Path.home() / LAUNCHER)
    if found := re.search(r"^breaker_version=(\S+) breaker_folder=(\S+)$", text, re.MULTILINE):
        python = _text(Path.home() / PYTHON_FILE).removesuffix("\n")
        return Runtime(found[1], Path.home() / DATA_FOLDER / found[2], python)
    try:  # release 0.1.0 wrote one command
        python, _, _, script, _ = shlex.split(text, comments=True)
    except ValueError:
        return None
    return Runtime("0.1.0", (Path.home() / script.removeprefix("$HOME/")).parent, python)


def mentions(file: Path, text: str) -> bool:
    return text in _text(file)


def _text(file: Path) -> str:
    try:
        return os.fsdecode(file.read_bytes()) if file.is_file() and file.stat().st_size <= MAX_BYTES else ""
    except OSError:
        return ""
