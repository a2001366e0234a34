"""Which version of a harness is on the PATH, and what that version makes of breaker's entries."""

import os
import re
import subprocess
import tempfile
from collections.abc import Iterable
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from pathlib import Path

from breaker.harnesses.presence import launcher, scopes, setup
from breaker.harnesses.setup_protocol import Scope, Version
from breaker.system import processes, programs

Versions = dict[str, Version]
"""By harness. One that is not on the PATH, or gave no answer, is missing."""

PATIENCE_SECONDS = 30.0
"""A busy machine can take ten seconds, and a version that is not known gets every entry."""
_VERSION = re.compile(rb"(?<![\d.])(\d{1,9})\.(\d{1,9})\.(\d{1,9})")


def ask(names: Iterable[str], patience: float = PATIENCE_SECONDS) -> Versions:
    found = {name: program for name in names if (program := find(name))}
    with ThreadPoolExecutor() as pool:
        answers = pool.map(lambda name: _ask(name, found[name], patience), found)
        return {name: version for name, version in zip(found, answers, strict=True) if version}


def find(harness: str) -> str | None:
    return programs.find(launcher(harness).PROGRAM)


def unknown_events(harness: str, version: Version | None) -> set[str]:
    """The events to leave out for this version. One that is not known counts as the newest."""
    return {event for event, since in setup(harness).EVENTS_SINCE.items() if version and version < since}


def too_old(harness: str, version: Version | None, folder: Path) -> str:
    """Why this version can have no hooks, with the remedy; empty if it can."""
    adapter = setup(harness)
    if not version or version >= adapter.OLDEST:
        return ""
    harm = adapter.harm(version)
    said = [
        f"{adapter.TITLE} {version} is too old for breaker.",
        harm,
        f"Upgrade it to {adapter.OLDEST} or later.",
    ]
    if harm and (installed := [scope for scope in scopes(harness, folder) if scope != Scope.SYSTEM]):
        command = f"breaker uninstall --harness {harness}"
        commands = (f"`{command}{' --user' if scope == Scope.USER else ''}`" for scope in installed)
        said.append(f"Until then, run {' and '.join(commands)}.")
    return " ".join(filter(None, said))


def _ask(harness: str, program: str, patience: float) -> Version | None:
    with suppress(OSError), tempfile.TemporaryDirectory(prefix="breaker-", ignore_cleanup_errors=True) as own:
        # Some harnesses write files even for this. HOME stays, as a version manager's shim needs it.
        env = os.environ | dict.fromkeys(setup(harness).FOLDER_VARIABLES, own)
        # A file, as a pipe stays open for as long as any child of the program lives.
        with Path(own, "answer").open("w+b") as answer:
            process = subprocess.Popen(
                [program, "--version"],
                cwd=own,
                env=env,
                stdin=subprocess.DEVNULL,
                stdout=answer,
                stderr=subprocess.DEVNULL,
                **processes.apart(),
            )
            if _succeeds(process, patience):
                answer.seek(0)
                found = _VERSION.search(answer.read(4096))
                return Version(*map(int, found.groups())) if found else None
    return None


def _succeeds(process: subprocess.Popen[bytes], patience: float) -> bool:
    try:
        return process.wait(patience) == 0
    except subprocess.TimeoutExpired:
        processes.kill_group(process)  # npm's launchers start the program as a child
        process.wait()
        return False
