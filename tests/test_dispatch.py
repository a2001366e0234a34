"""The shell in front of the hook: a calm session's calls do not wait, and the verdicts are the same."""

import os
import shlex
import shutil
import sys
import time

import pytest

from breaker.model.records import compact
from breaker.store import calm
from tests.support.claude import HOOK, ClaudeSession
from tests.support.outside import REPO

SHELLS = [shell for shell in ("dash", "bash", "zsh") if shutil.which(shell, path=os.defpath)] or ["sh"]
pytestmark = pytest.mark.skipif(sys.platform == "win32", reason="needs a POSIX shell")


def session(machine, shell="sh", name="session-1", before=""):
    """Each Python that starts notes whether it runs in the background."""
    hook = f'echo "${{BREAKER_TICKET:+background}}" >> ../starts; {before} {shlex.join(HOOK)}'
    script = f"trap 'exit 0' EXIT; exec 2>/dev/null; run_hook() {{ {hook}; }}; . \"$0\""
    agent = ClaudeSession(machine, name, command=[shell, "-c", script, REPO / "src/breaker/dispatch.sh"])
    agent.prompt()
    return agent


def settle():
    while list(calm.folder().glob("*.[12]")):
        time.sleep(0.01)


def in_background(machine):
    settle()
    return (machine.root / "starts").read_text().count("background")


@pytest.fixture(autouse=True)
def braking(machine):
    machine.configure(preset="unattended")
    yield
    settle()


@pytest.mark.parametrize("shell", SHELLS)
def test_healthy_calls_are_recorded_in_the_background(machine, shell):
    agent = session(machine, shell)
    for number in range(3):
        assert not agent.bash(f"echo {number}", f"finding {number}")
        settle()
    assert in_background(machine) == 6
    assert [step.rejected for step in agent.state().agent("").history.steps] == [False] * 3


def test_a_calm_call_does_not_wait_for_python(machine):
    agent = session(machine, before='[ -z "$BREAKER_TICKET" ] || until [ -e ../go ]; do sleep 0.01; done;')
    assert not agent.bash("ls", "a.py")
    assert agent.state().calls == 0
    (machine.root / "go").touch()
    agent.stop()
    assert agent.state().calls == 1


@pytest.mark.parametrize("shell", SHELLS)
def test_copilots_request_for_a_permission_starts_python_only_for_a_halt(machine, shell):
    command = session(machine, shell).command

    def starts(shell_command):
        payload = {"hookName": "permissionRequest", "toolInput": {"command": shell_command}}
        payload |= {"sessionId": "session-1", "timestamp": 0, "cwd": str(machine.project)}
        machine.run(*command, stdin=compact(payload)).check_returncode()
        return (machine.root / "starts").read_text().count("\n")

    assert starts("ls") == 1  # the prompt's
    assert starts("false # halted by breaker: It loops.") == 2


def cycle(agent, number):
    return agent.bash(f"./{'ab'[number % 2]}", f"Exit code 1\n{'ab'[number % 2]} is broken")


def repeat(agent, number):
    return agent.bash("git status", "clean")


def failing_edit(agent, number):
    error = "<tool_use_error>String to replace not found in file.</tool_use_error>"
    return agent.call("Edit", error, file_path="/a.py", old_string="a", new_string="b")


def spend(agent, number):
    agent.spend(output_tokens=40_000)  # $0.80
    return agent.bash(f"echo {number}", f"finding {number}")


@pytest.mark.parametrize("model_thinks", [True, False])
@pytest.mark.parametrize("step", [cycle, repeat, failing_edit, spend])
def test_the_brake_comes_at_the_same_call_as_with_blocking_hooks(machine, step, model_thinks):
    def brakes(agent):
        found = []
        for number in range(9):
            reply = step(agent, number)
            found.append((reply.denied, reply.halted))
            if model_thinks:
                settle()
        return found

    machine.configure(preset="unattended", budget={"sessionUsd": 6})
    blocking = ClaudeSession(machine, "blocking")
    blocking.prompt()
    expected = brakes(blocking)
    assert any(halted for _, halted in expected)
    assert brakes(session(machine)) == expected
    assert in_background(machine) > 0


def test_a_tighter_config_holds_from_the_next_call(machine):
    agent = session(machine)
    agent.bash("ls", "a.py")
    assert in_background(machine) == 2
    machine.write_config(preset="unattended", budget={"turnCalls": 1})
    os.utime(machine.state / "config.json", (later := time.time() + 1, later))  # file times are coarse
    assert agent.bash("pwd").halted


def test_what_the_background_has_to_say_comes_with_the_next_hook(machine):
    machine.configure(preset="unattended", budget={"softPct": 1, "sessionUsd": 200})
    agent = session(machine)
    agent.spend(output_tokens=100_000)
    entry = agent.entry("Bash", command="ls")
    assert not agent.before(entry)
    settle()
    reply = agent.after((entry, "a.py"))
    assert "$2.00 of its $200.00" in reply.context and "$2.00" in reply.notice


def test_a_hook_that_dies_in_the_background_ends_the_calm(machine):
    agent = session(machine, before='[ -z "$BREAKER_TICKET" ] || return 9;')
    agent.before(agent.entry("Bash", command="ls"))
    assert in_background(machine) == 1
    assert not (calm.folder() / agent.session).exists()


def test_a_ticket_that_nobody_gives_back_is_taken_away(machine):
    agent = session(machine)
    for number in 1, 2:
        (ticket := calm.folder() / f"{agent.session}.{number}").touch()
        os.utime(ticket, (1, 1))
    assert [agent.bash("make", "Exit code 2").denied for _ in range(4)] == [False, False, False, True]


@pytest.mark.parametrize("name", ["../config.json", "a b", "$(touch x)"])
def test_an_odd_session_id_takes_the_blocking_way(machine, name):
    agent = session(machine, name=name)
    agent.bash("ls", "a.py")
    assert (in_background(machine), agent.state().calls) == (0, 1)


def test_under_breaker_run_every_hook_blocks(machine):
    machine.env["BREAKER_RUN_LOG"] = str(machine.root / "beats")
    agent = session(machine)
    agent.bash("ls", "a.py")
    assert (in_background(machine), agent.state().calls) == (0, 1)
