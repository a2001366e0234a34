"""The command line in this process, on a clock that stands still, so that its screens can be snapshots."""

import time

import pytest

from breaker.cli.app import main
from breaker.system import WINDOWS
from tests.support.claude import ClaudeSession

START = 1_772_357_400.0
"""2026-03-01 09:30 UTC."""
FIRST, SECOND = "3f2a9c1e-0d4b-4c57-9a41-5be07c1d22aa", "77aa0b12-63fe-4f0e-8d2c-0a9b3e5f6c71"
NASTY = "[bold red]x[/] [/oops] :fire: \x1b]0;title\x07\x1b[2J \u202eevil"


class Screens:
    def __init__(self, machine, monkeypatch, capsys):
        self.machine, self._monkeypatch, self._capsys = machine, monkeypatch, capsys
        self.now = START
        if not WINDOWS:  # which reads TZ only as a process starts
            time.tzset()

    def __call__(self, *args, status=0):
        """What a command prints into a pipe, on both streams."""
        with pytest.raises(SystemExit) as ended:
            main(list(args), lambda: self.now)
        text = "".join(self._capsys.readouterr())
        assert (ended.value.code or 0) == status, text
        return text

    def terminal(self, *args):
        """What it prints on a terminal without colours."""
        with self._monkeypatch.context() as patch:
            patch.setenv("FORCE_COLOR", "1")
            patch.setenv("NO_COLOR", "1")
            return self(*args, *["--once"] * ("watch" in args[:1]))

    def stable(self, *args):
        """The same on any machine. The project's path may be wrapped, so its row is left out."""
        text = (self.terminal if args[0] in ("status", "config") else self)(*args)
        text = text.replace(str(self.machine.root), "")
        return text[text.index("\nMode") + 1 :] if text.startswith("Project") else text

    def flat(self, *args, status=0):
        """On one line, for looking for words that may have been wrapped."""
        return " ".join(self(*args, status=status).split())

    def session(self, name=FIRST, prompt="Make the importer accept CSV files.", **options):
        agent = ClaudeSession(self.machine, name, clock=lambda: self.now, **options)
        agent.start()
        agent.prompt(prompt)
        return agent


def loop(agent, times=6, command="npm test"):
    """In the unattended preset, three of these run, two are denied and the sixth halts the turn."""
    return [agent.bash(command, "Exit code 1\n1 failed") for _ in range(times)][-1]
