"""Stand-ins at the front of a script's PATH, through which the agents that it starts get the hooks too."""

import os
import shlex
import shutil
import sys
from pathlib import Path

from breaker import system
from breaker.run import preflight
from breaker.run.launches import ADAPTERS
from breaker.run.outcome import NOT_FOUND, UNPROTECTED_STATUS, Unprotected
from breaker.system import processes, programs

_BIN, _REFUSAL, _SCRIPT = "bin", "refusal", "shim.py"
_CODE = """import sys
sys.path = {path!a}
from breaker.run.shims import main
main(capped={capped})
"""


def path_with_shims(run_folder: Path, capped: bool) -> str:
    """A harness that is not on the PATH gets none, so that a script can still test for it."""
    (folder := run_folder / _BIN).mkdir()
    (run_folder / _SCRIPT).write_text(_CODE.format(path=sys.path, capped=capped))
    for adapter in ADAPTERS.values():
        if shutil.which(name := adapter.PROGRAM):
            shim = folder / name
            words = shlex.join([sys.executable, "-E", str(run_folder / _SCRIPT), name])
            shim.write_bytes(os.fsencode(f'#!/bin/sh\nexec {words} "$@"\n'))
            shim.chmod(0o700)
            if system.WINDOWS:  # where the first serves Git Bash
                batch = programs.batch_file(sys.executable, f'-E "%~dp0..\\{_SCRIPT}" {name}')
                shim.with_suffix(".cmd").write_bytes(batch)
    return os.pathsep.join([str(folder), *os.get_exec_path()])


def is_one(command: list[str]) -> bool:
    """Whether this is a shim that has yet to become its agent."""
    return command[1:2] == ["-E"] and any(word.endswith(_SCRIPT) for word in command[2:3])


def refusal(run_folder: Path) -> str:
    """Why a shim would not start its agent, if one would not."""
    note = run_folder / _REFUSAL
    return note.read_text() if note.exists() else ""


def main(capped: bool) -> None:
    """Become the real program, which gets the PATH without the shims."""
    script, name, *arguments = sys.argv
    run_folder = Path(os.path.abspath(script)).parent
    shims = run_folder / _BIN
    os.environ["PATH"] = os.pathsep.join(each for each in os.get_exec_path() if Path(each) != shims)
    try:
        command = preflight.protected([name, *arguments], run_folder, capped, _tell)
        processes.become(programs.startable(command))
    except Unprotected as error:
        (run_folder / _REFUSAL).write_text(str(error))
        sys.exit(UNPROTECTED_STATUS)
    except OSError as error:
        _tell(f"Cannot start '{name}': {error.strerror}. Check the command and PATH.")
        sys.exit(NOT_FOUND)


def _tell(line: str) -> None:
    print(f"breaker: {line}", file=sys.stderr)
