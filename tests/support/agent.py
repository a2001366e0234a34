"""A stand-in agent for `breaker run`: Python source with `session`, a scripted Claude Code, in scope."""

import sys

from tests.support.machine import REPO

_PRELUDE = f"""
import os, pathlib, signal, subprocess, sys, time, types
sys.path.insert(0, {str(REPO)!r})
from tests.support.claude import ClaudeSession
here = types.SimpleNamespace(root=pathlib.Path.cwd().parent, project=pathlib.Path.cwd())
session = ClaudeSession(here)
session.start()
session.prompt()
def loop(times):
    for _ in range(times):
        session.bash("npm test", "Exit code 1")
"""


def breaker_run(source, *options):
    return [sys.executable, "-m", "breaker", "run", *options, "--", sys.executable, "-uc", _PRELUDE + source]
