"""A stand-in agent for `breaker run`: Python source with `session`, a scripted Claude Code, in scope."""

import os
import sys

from tests.support.outside import REPO
from tests.support.programs import make_program

_PRELUDE = f"""
import os, pathlib, signal, subprocess, sys, time, types
sys.path.insert(0, {str(REPO)!r})
from tests.support.claude import ClaudeSession
here = types.SimpleNamespace(root=pathlib.Path.cwd().parent, project=pathlib.Path.cwd())
if SESSION is None:
    (here.root / "rounds").mkdir(exist_ok=True)
    ROUND = len(os.listdir(here.root / "rounds")) + 1
    (here.root / "rounds" / str(ROUND)).touch()
session = ClaudeSession(here, SESSION or f"round-{{ROUND}}")
session.transcript.write_text('{{}}\\n')
told = session.start().context + session.prompt().context
def loop(times):
    for _ in range(times):
        session.bash("npm test", "Exit code 1")
def exit_on(number, status, say_ready):
    # Not a handler: Python can lose one's exception in a finalizer, or sleep through a signal that just came.
    signal.pthread_sigmask(signal.SIG_BLOCK, [number])
    signal.signal(number, signal.SIG_DFL)
    say_ready()
    signal.sigwait([number])
    sys.exit(status)
"""


def agent(source, session="session-1"):
    """With no `session`, each start is a new one and has its number in `ROUND`."""
    return [sys.executable, "-uc", f"SESSION = {session!r}{_PRELUDE}{source}"]


def breaker_run(source, *options, session="session-1"):
    return [sys.executable, "-m", "breaker", "run", *options, "--", *agent(source, session)]


def on_path(machine, name, source):
    """Install Python source as a program, and return the environment in which it is found."""
    (folder := machine.root / "bin").mkdir(exist_ok=True)
    make_program(folder, name, source)
    return {"PATH": f"{folder}{os.pathsep}{machine.env['PATH']}"}
