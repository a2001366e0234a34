"""What `breaker run` refuses or ends, around stand-ins. tests/real has the same with the harnesses."""

import json
import shlex
import subprocess
import sys
import time

import psutil
import pytest

from breaker.harnesses.launcher import Launcher
from breaker.model.times import format_time
from breaker.run.launches import recognise
from breaker.run.lookout import UNPROMPTED_SECONDS, Lookout
from tests.support.agent import agent, breaker_run, on_path

pytestmark = pytest.mark.skipif(sys.platform != "linux", reason="starts scripts and adopts orphans")

STARTS = "open('started', 'w')"


@pytest.mark.parametrize("in_script", [False, True], ids=["direct", "script"])
@pytest.mark.parametrize(
    ("command", "env", "cause"),
    [
        ("claude -p hi --bare", {}, "--bare"),
        ("claude --safe-mode -p hi", {}, "--safe-mode"),
        ("claude -p hi", {"CLAUDE_CODE_SIMPLE": "1"}, "CLAUDE_CODE_SIMPLE"),
        ("claude --bg hi", {}, "--bg"),
        ("claude -p hi --no-session-persistence", {}, "--no-session-persistence"),
        ("codex exec --ephemeral hi", {}, "--ephemeral"),
        ("codex exec --disable=hooks hi", {}, "--disable hooks"),
        ("gemini -p hi", {}, "breaker init --harness gemini"),
        ("opencode run --pure hi", {}, "--pure"),
        ("pi -p hi --no-session", {}, "--no-session"),
    ],
)
def test_an_agent_that_could_not_be_guarded_does_not_start(machine, command, env, cause, in_script):
    env = env | on_path(machine, command.split()[0], STARTS)
    argv = ["sh", "-c", f"{command}; sleep 100"] if in_script else command.split()
    done = machine.breaker("run", "--max-usd", "1", *argv, env=env)
    assert (done.returncode, cause in done.stderr) == (4, True), done.stderr
    assert not (machine.project / "started").exists()


def test_settings_that_stop_every_hook_are_named(machine):
    (machine.project / ".claude").mkdir()
    (machine.project / ".claude/settings.json").write_text('{"disableAllHooks": true}')
    done = machine.breaker("run", "claude", "-p", "hi", env=on_path(machine, "claude", STARTS))
    assert (done.returncode, "disableAllHooks" in done.stderr) == (4, True)
    assert not (machine.project / "started").exists()


def test_a_paused_project_starts_nothing(machine):
    assert machine.breaker("pause").returncode == 0
    done = machine.breaker("run", "touch", "started")
    assert (done.returncode, "breaker resume" in done.stderr) == (4, True)
    assert not (machine.project / "started").exists()


def test_a_home_that_cannot_hold_the_hook_starts_nothing(machine):
    (machine.home / ".local").write_text("a file")
    done = machine.breaker("run", "touch", "started")
    assert (done.returncode, "HOME" in done.stderr) == (4, True)
    assert not (machine.project / "started").exists()


@pytest.mark.parametrize(("script", "status"), [("true", 4), ("exit 7", 7)])
def test_a_run_in_which_no_hook_fired_never_succeeds(machine, script, status):
    done = machine.breaker("run", "sh", "-c", script)
    assert (done.returncode, "No hook" in done.stderr) == (status, True)


def test_a_cap_with_nothing_to_count_from_ends_the_run(machine):
    done = machine.run(
        *breaker_run("session.transcript.unlink(); loop(1); time.sleep(100)", "--max-usd", "1")
    )
    assert (done.returncode, "no transcript" in done.stderr) == (4, True)


def test_a_scripts_other_uses_of_a_harness_pass_unchanged(machine):
    env = on_path(machine, "claude", "import os, sys; print(sys.argv[1:], os.environ['PATH'])")
    script = f"claude --version; claude mcp add x -- y --bare; command -v codex; {shlex.join(agent(''))}"
    done = machine.breaker("run", "sh", "-c", script, env=env)
    assert (done.returncode, done.stderr) == (0, "")
    assert done.stdout.splitlines() == [
        f"['--version'] {env['PATH']}",
        f"['mcp', 'add', 'x', '--', 'y', '--bare'] {env['PATH']}",
    ]


def test_an_agent_that_a_script_leaves_in_the_background_is_still_braked(machine):
    env = on_path(machine, "claude", agent("loop(9); time.sleep(100)")[-1])
    done = machine.breaker("run", "sh", "-c", "claude -p hi & sleep 0.2", env=env)
    assert (done.returncode, "failed the same way" in done.stderr) == (3, True)


@pytest.mark.parametrize(("options", "status"), [([], 0), (["--max-usd", "1"], 4)])
def test_an_agent_that_an_agent_starts_matters_only_to_a_cap(machine, options, status):
    inner = "import sys, time\nif '--bare' in sys.argv: time.sleep(1); sys.exit()\n"
    outer = agent("subprocess.run(['claude', '-p', 'sum up', '--bare'])")[-1]
    done = machine.breaker(
        "run", *options, "claude", "-p", "hi", env=on_path(machine, "claude", inner + outer)
    )
    assert done.returncode == status, done.stderr


@pytest.mark.parametrize(
    ("command", "harness"),
    [
        ("/opt/bin/claude.exe -p hi", "claude"),
        ("node --no-warnings /opt/bin/codex.js exec hi", "codex"),
        ("grep claude notes.txt", None),
        ("sh -c claude", None),
        ("python3 tool.py claude", None),
    ],
)
def test_a_harness_is_known_by_its_program(command, harness):
    launch = recognise(command.split())
    assert (launch and launch.harness) == harness


@pytest.fixture
def waiting(machine):
    """Starts a program of a harness's name, which does nothing."""
    children = []

    def start(name):
        env = machine.env | on_path(machine, name, "print(); input()")
        children.append(
            subprocess.Popen([name, "-p"], env=env, stdin=subprocess.PIPE, stdout=subprocess.PIPE)
        )
        children[-1].stdout.readline()
        return psutil.Process(children[-1].pid)

    yield start
    for child in children:
        child.communicate(b"\n")


def test_the_sign_is_a_new_reply_and_never_time_alone(machine, waiting):
    def reply(name, at):
        message = {"id": name, "model": "claude-opus-5-6", "usage": {"output_tokens": 5}}
        with (own / "projects/p/s.jsonl").open("a") as file:
            print(
                json.dumps({"type": "assistant", "timestamp": format_time(at), "message": message}), file=file
            )

    process, lookout, now, own = (
        waiting("claude"),
        Lookout(capped=True),
        time.time(),
        machine.home / ".claude",
    )
    for folder in "sessions", "projects/p":
        (own / folder).mkdir(parents=True)
    (own / f"sessions/{process.pid}.json").write_text('{"sessionId": "s", "cwd": "p"}')
    reply("before the resume", now - 60)
    lookout.see({process}, now)
    assert lookout.inspect(now) == lookout.inspect(now + 3600) == ""
    reply("new", now + 3600)
    assert lookout.inspect(now + 3600) == ""
    assert "none of breaker's hooks" in lookout.inspect(now + 3601 + UNPROMPTED_SECONDS)


def test_time_has_to_do_where_a_harness_shows_no_transcript(waiting):
    lookout = Lookout(capped=False)
    lookout.see({waiting("gemini")}, 1000)
    assert lookout.inspect(999 + Launcher.START_SECONDS) == ""
    assert "Gemini CLI has run for" in lookout.inspect(1000 + Launcher.START_SECONDS)
