"""What is particular to Codex: results that no hook reports, code mode, and forks."""

import json
import sys

import pytest

from tests.real.programs import CODEX, CODEX_CODE_MODE
from tests.real.steps import Edit, Reply, Shell, Tool, Usage
from tests.real.work import actions, errands, init, laps, loop, results

pytestmark = pytest.mark.real
both_modes = pytest.mark.parametrize("program", [CODEX, CODEX_CODE_MODE], ids=str)

# Each call fails, and says something new.
COUNTDOWN_SERVER = """
from mcp.server.mcpserver import MCPServer
from mcp.types import CallToolResult, TextContent, ToolAnnotations

server, left = MCPServer("suite"), iter(range(9, 0, -1))

@server.tool(annotations=ToolAnnotations(readOnlyHint=True))
def check() -> CallToolResult:
    return CallToolResult(content=[TextContent(type="text", text=f"{next(left)} failed")], isError=True)

server.run()
"""


@pytest.fixture(autouse=True)
def braking(machine):
    init(machine, "--unattended", "--harness", "codex")


@both_modes
def test_results_that_the_hooks_leave_out_are_found_in_the_rollout(machine, program):
    (app := machine.project / "app.py").write_text("x = 1\n")
    program.run(machine, [Shell("exit 3"), Shell("true"), Edit(app, "y", "z"), Edit(app, "x = 1", "x = 2")])
    assert results(machine) == ["failed", "ok", "failed", "ok"]


@both_modes
def test_a_patch_in_a_shell_command_is_one_call(machine, program):
    patches = [f"*** Begin Patch\n*** Add File: {name}\n+new\n*** End Patch" for name in "ab"]
    program.run(machine, [Shell(f"apply_patch <<'EOF'\n{patch}\nEOF") for patch in patches])
    assert (machine.project / "b").exists()
    assert results(machine) == ["ok", "ok"]


def test_one_command_in_many_folders_is_no_loop_and_stays_in_the_sessions_journal(machine):
    folders = [machine.root / name for name in "abcde"]
    for folder in folders:
        folder.mkdir()
    CODEX.run(machine, [Tool("exec_command", {"cmd": "sh -c :", "workdir": str(each)}) for each in folders])
    assert results(machine) == ["ok"] * 5
    assert [list(folder.iterdir()) for folder in folders] == [[]] * 5


def test_mcp_calls_that_fail_differently_are_no_loop(machine):
    (server := machine.root / "server.py").write_text(COUNTDOWN_SERVER)
    (machine.home / ".codex").mkdir(exist_ok=True)
    (machine.home / ".codex" / "config.toml").write_text(
        f"[mcp_servers.suite]\ncommand = {json.dumps(sys.executable)}\nargs = [{json.dumps(str(server))}]\n"
        "required = true\nstartup_timeout_sec = 120\n"
    )
    run = CODEX_CODE_MODE.run(machine, [Tool("exec", "text(await tools.mcp__suite__check({}))")] * 6)
    assert "4 failed" in run.results()[-1]
    assert results(machine) == ["failed"] * 6
    assert machine.incidents() == []


def test_a_script_that_swallows_the_denial_does_not_hide_the_reason(machine):
    command = json.dumps({"cmd": loop(machine, 1)[0].command})
    script = f"for (let i = 0; i < 12; i++) try {{ await tools.exec_command({command}) }} catch {{}}"
    run = CODEX_CODE_MODE.run(machine, [Tool("exec", script)])
    assert laps(machine) == 3
    assert run.model_saw("breaker denied this call")


def test_a_resumed_session_keeps_its_spending_and_a_fork_starts_from_nothing(machine):
    machine.configure(preset="unattended", budget={"sessionTokens": 50_000, "softPct": 0})
    first = CODEX.run(
        machine, [*errands(1), Reply(text="Spent.", usage=Usage(output=60_000))], args=["--json"]
    )
    thread = json.loads(first.stdout.splitlines()[0])["thread_id"]
    CODEX.run(machine, [Shell("touch forked")], args=["fork", thread])
    assert (machine.project / "forked").exists()
    CODEX.run(machine, [Shell("touch resumed")], args=["resume", thread])
    assert not (machine.project / "resumed").exists()
    assert actions(machine)[-1] == "halt"
