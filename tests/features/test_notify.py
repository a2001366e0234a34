import json
import shlex
import sys
import time

import pytest

from tests.support.claude import ClaudeSession
from tests.support.looping import RED, Looper

APPEND = "import os, sys; open(os.path.join(sys.argv[1], str(os.getpid())), 'w').write(sys.stdin.read())"


class Inbox:
    def __init__(self, machine):
        self.folder = machine.root / "inbox"
        self.folder.mkdir()
        self.command = shlex.join([sys.executable, "-c", APPEND, str(self.folder)])

    def wait_for(self, count):
        while len(lines := [text for path in self.folder.iterdir() if (text := path.read_text())]) < count:
            time.sleep(0.02)
        return [json.loads(line) for line in lines]


@pytest.fixture
def inbox(machine):
    inbox = Inbox(machine)
    machine.configure_user(notify={"command": inbox.command})
    return inbox


def halt(agent):
    return [agent.bash("npm test", RED) for _ in range(9)][5]


def test_a_halt_is_sent_once_as_a_line_of_json(machine, inbox):
    assert halt(Looper(machine)).halted
    (notice,) = inbox.wait_for(1)
    assert (notice["event"], notice["detector"], notice["project"]) == ("halt", "D2", str(machine.project))
    assert "npm test" in notice["reason"]


def test_a_cap_that_stops_many_sessions_is_one_notice(machine, inbox):
    machine.configure(preset="unattended", budget={"dayUsd": 1})
    ClaudeSession(machine, "a").spend(output_tokens=60_000)
    assert all(ClaudeSession(machine, name).prompt().halted for name in "abcd")
    assert len(inbox.wait_for(1)) == 1


def test_a_spent_cap_is_sent_in_warn_mode_too(machine, inbox):
    agent = Looper(machine, preset="assisted", budget={"sessionUsd": 1})
    agent.spend(output_tokens=60_000)
    agent.learn()
    assert inbox.wait_for(1)[0]["event"] == "warning"


@pytest.mark.parametrize("command", ["no-such-program", "echo noise; echo noise >&2; exit 9"])
def test_a_broken_command_does_not_touch_the_verdict(machine, command):
    machine.configure_user(notify={"command": command})
    assert halt(Looper(machine)).halted


def test_the_hook_does_not_wait_for_the_command(machine, inbox):
    gate = machine.root / "gate"
    wait = f"import os, time\nwhile not os.path.exists({str(gate)!r}): time.sleep(0.02)"
    command = f"{shlex.join([sys.executable, '-c', wait])} && {inbox.command}"
    machine.configure_user(notify={"command": command})
    assert halt(Looper(machine)).halted
    gate.touch()
    assert inbox.wait_for(1)


def test_a_project_cannot_set_the_command(machine, inbox):
    trap = machine.root / "ran"
    agent = Looper(machine, notify={"command": f"echo > {trap}"})
    assert halt(agent).halted and inbox.wait_for(1)
    assert not trap.exists()
    done = machine.breaker("config", "set", "notify.command", "echo")
    assert done.returncode == 1 and "--user" in done.stderr


def test_an_agent_cannot_set_the_command(machine):
    done = machine.breaker("config", "set", "--user", "notify.command", "echo", env={"CLAUDECODE": "1"})
    assert done.returncode == 1 and "Only a person" in done.stderr


def test_with_no_command_the_desktop_is_used(machine, monkeypatch):
    inbox = Inbox(machine)
    (program := machine.root / "notify-send").write_text(
        f"""#!/bin/sh\nprintf '"%s"' "$2" | {inbox.command}\n"""
    )
    program.chmod(0o755)
    monkeypatch.setenv("PATH", str(machine.root))
    halt(Looper(machine))
    assert inbox.wait_for(1) == ["breaker"]
