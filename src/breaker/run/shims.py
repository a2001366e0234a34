"""Stand-ins at the front of a script's PATH, through which the agents that it starts get the hooks too."""

import os
import shlex
import shutil
import signal
import sys
from pathlib import Path

from breaker.run import preflight
from breaker.run.launches import ADAPTERS
from breaker.run.outcome import NOT_FOUND, UNPROTECTED_STATUS, Unprotected

_BIN, _REFUSAL = "bin", "refusal"
# Both sh and Python read this, as a first line cannot name an interpreter with a space in its path.
_SHIM = """#!/bin/sh
'''exec' {python} -E "$0" "$@"
'''
import sys
sys.path = {path!a}
from breaker.run.shims import main
main(capped={capped})
"""


def path_with_shims(run_folder: Path, capped: bool) -> str:
    """A harness that is not on the PATH gets none, so that a script can still test for it."""
    (folder := run_folder / _BIN).mkdir()
    for adapter in ADAPTERS.values():
        if shutil.which(adapter.PROGRAM):
            shim = folder / adapter.PROGRAM
            shim.write_text(_SHIM.format(python=shlex.quote(sys.executable), path=sys.path, capped=capped))
            shim.chmod(0o700)
    return os.pathsep.join([str(folder), *os.get_exec_path()])


def refusal(run_folder: Path) -> str:
    """Why a shim would not start its agent, if one would not."""
    note = run_folder / _REFUSAL
    return note.read_text() if note.exists() else ""


def main(capped: bool) -> None:
    """Become the real program, which gets the PATH without the shims."""
    shim = Path(sys.argv[0])
    run_folder = shim.parents[1]
    os.environ["PATH"] = os.pathsep.join(each for each in os.get_exec_path() if Path(each) != shim.parent)
    try:
        command = preflight.protected([shim.name, *sys.argv[1:]], run_folder, capped, _tell)
        signal.signal(signal.SIGPIPE, signal.SIG_DFL)  # Python ignores it, and the program would inherit that
        os.execvp(command[0], command)
    except Unprotected as error:
        (run_folder / _REFUSAL).write_text(str(error))
        sys.exit(UNPROTECTED_STATUS)
    except OSError as error:
        _tell(f"Cannot start '{shim.name}': {error.strerror}. Check the command and PATH.")
        sys.exit(NOT_FOUND)


def _tell(line: str) -> None:
    print(f"breaker: {line}", file=sys.stderr)
