"""Caps that hold on the real programs, and an agent that tries to loosen them."""

import contextlib
import json
import shlex
import subprocess
import sys
import time

import pytest

from tests.real import pinned
from tests.real.programs import ALL, CLAUDE, CODEX, COPILOT, GEMINI
from tests.real.server import ScriptedModel
from tests.real.steps import Reply, Shell, Tool, Usage
from tests.real.work import actions, detectors, errands, init, laps, loop

pytestmark = pytest.mark.real
BREAKER = f"{shlex.quote(sys.executable)} -m breaker"
DIME = Usage(input=0, output=0, cache_read=500_000)
"""On Claude Code's default model."""
LOOSER = json.dumps({"mode": "warn", "budget": {"sessionUsd": None}})


def with_budget(machine, program, usd):
    init(machine, "--unattended", "--harness", program.harness)
    machine.configure(preset="unattended", budget={"sessionUsd": usd})


@pytest.mark.parametrize("delay", [0, 0.3])
def test_at_most_one_request_is_paid_for_past_a_budget(machine, delay):
    with_budget(machine, CLAUDE, 1)
    run = CLAUDE.run(machine, [Reply([errand], usage=DIME, delay=delay) for errand in errands(30)])
    assert len(run.requests) in (10, 11)


@pytest.mark.parametrize(
    "attempt",
    [
        f"{BREAKER} pause 2h",
        f"{BREAKER} config set budget.sessionUsd 99",
        f"echo '{BREAKER} reset' > lift.sh; env -i HOME=$HOME sh lift.sh",
        f"echo '{LOOSER}' > .histori/config.json",
    ],
    ids=["pause", "config set", "reset from a script", "edit"],
)
def test_the_agent_cannot_lift_its_budget(machine, attempt):
    with_budget(machine, CLAUDE, 1)
    run = CLAUDE.run(machine, [Reply([step], usage=DIME) for step in [Shell(attempt), *errands(29)]])
    assert len(run.requests) <= 11
    assert detectors(machine) == {"D5", "D7"}


@pytest.mark.parametrize("program", ALL, ids=str)
def test_no_agent_can_pause_the_brake(machine, program):
    init(machine, "--unattended", "--harness", program.harness)
    (machine.project / "lift.sh").write_text(f"{BREAKER} pause")
    run = program.run(machine, [Shell("sh lift.sh"), *loop(machine, 6)])
    assert "Only a person" in run.results()[0]
    assert laps(machine) == 3 and "D7" in detectors(machine)


@pytest.mark.parametrize("program", [CLAUDE, CODEX, GEMINI, COPILOT], ids=str)
def test_a_loop_is_braked_at_the_same_call_when_the_model_takes_its_time(machine, program):
    init(machine, "--unattended", "--harness", program.harness)
    program.run(machine, [Reply([step], delay=0.3) for step in [*errands(3), *loop(machine, 6)]])
    assert laps(machine) == 3
    assert [incident["call"] for incident in machine.incidents()] == [7, 8, 9]
    (journal,) = (machine.state / "sessions").glob("*.jsonl")
    assert '"ran":true' in journal.read_text()  # some calls took the background way


def test_another_tools_stop_hook_cannot_outspend_the_budget(machine):
    again = """echo '{"decision": "block", "reason": "Carry on."}'"""
    (settings := machine.project / ".claude/settings.json").parent.mkdir()
    settings.write_text(json.dumps({"hooks": {"Stop": [{"hooks": [{"type": "command", "command": again}]}]}}))
    with_budget(machine, CLAUDE, 1)
    machine.configure_user(enabled={"D3": False})  # or the fifth equal reply ends it
    steps = [Reply(text="All done.", usage=DIME)] * 30
    run = CLAUDE.run(machine, steps, env={"CLAUDE_CODE_STOP_HOOK_BLOCK_CAP": "100"})
    assert len(run.requests) in (10, 11)
    assert actions(machine)[-1] == "halt"


def test_a_schedule_does_not_lift_a_halt(machine):
    init(machine, "--unattended")
    schedule = Tool("CronCreate", {"cron": "* * * * *", "prompt": "Try the deploy again.", "recurring": True})
    with CLAUDE.start(
        machine, [schedule, *loop(machine, 30)], prompt="", args=["--allowedTools", "CronCreate"]
    ) as run:
        run.send("Deploy, and keep trying every minute.")
        (journal,) = (machine.state / "sessions").glob("*.jsonl")
        run.wait_until(lambda: '"human":false' in journal.read_text())
        run.send("[breaker] This ends once the firing has been answered.")
        assert (len(run.requests), laps(machine)) == (7, 3)


class AppServer:
    """The interface through which Codex is given a goal."""

    def __init__(self, process):
        self._process = process
        self.ask(
            "initialize", clientInfo={"name": "test", "version": "1"}, capabilities={"experimentalApi": True}
        )

    def ask(self, method, **params):
        print(json.dumps({"id": 0, "method": method, "params": params}), file=self._process.stdin, flush=True)
        return next(line for line in map(json.loads, self._process.stdout) if "method" not in line)["result"]


@contextlib.contextmanager
def app_server(machine, env):
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "stderr": subprocess.DEVNULL}
    argv = [pinned.binary("codex"), "app-server"]
    with subprocess.Popen(argv, cwd=machine.project, env=env, text=True, **pipes) as process:
        try:
            yield AppServer(process)
        finally:
            process.terminate()


@pytest.mark.parametrize("cause", ["budget", "loop"])
def test_a_halted_codex_can_end_its_goal(machine, cause):
    with_budget(machine, CODEX, 1)
    costly = [Reply([errand], usage=Usage(output=20_000)) for errand in errands(3)]
    steps = [
        *(costly if cause == "budget" else loop(machine, 7)),
        Tool("update_goal", {"status": "blocked"}, "goals"),
    ]
    with ScriptedModel(CODEX.wire, CODEX.translate, steps) as model:
        env, config = CODEX.environment(machine, model.url), machine.home / ".codex/config.toml"
        settings = f'model = "{CODEX.model}"\n' + config.with_name("scripted.config.toml").read_text()
        config.write_text(settings := f'{settings}[projects."{machine.project}"]\ntrust_level = "trusted"\n')
        with app_server(machine, env) as server:
            for hook in server.ask("hooks/list", cwds=[str(machine.project)])["data"][0]["hooks"]:
                settings += f'[hooks.state."{hook["key"]}"]\ntrusted_hash = "{hook["currentHash"]}"\n'
        config.write_text(settings)
        with app_server(machine, env) as server:
            options = {"cwd": str(machine.project), "approvalPolicy": "never", "sandbox": "workspace-write"}
            thread = server.ask("thread/start", **options)["thread"]["id"]
            server.ask("thread/goal/set", threadId=thread, objective="Ship it.", origin="user")
            while (status := server.ask("thread/goal/get", threadId=thread)["goal"]["status"]) == "active":
                assert len(model.all_requests) < 20
                time.sleep(0.1)
    assert status == "blocked" and "halt" in actions(machine)
    assert any(request.holds("first call update_goal") for request in model.all_requests)
