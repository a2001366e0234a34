"""What init writes, as the real harnesses read it."""

import json
import subprocess

import pytest

from breaker.install import doctor, runtime
from tests.real.programs import CLAUDE, CODEX, COPILOT, GEMINI
from tests.real.steps import Read, Shell
from tests.support.outside import REPO
from tests.support.settings import hooks_file, init, put, uninstall

pytestmark = pytest.mark.real

PROGRAMS = [CLAUDE, CODEX, GEMINI, COPILOT]
LOOP = [Shell("echo ran >> runs; exit 1", f"try {number}") for number in range(5)]


def runs(machine):
    return len((machine.project / "runs").read_text().split())


def codex_hooks(machine, program=CODEX):
    """Codex's own list of the hooks here, with their trust."""
    requests = [
        {"id": 1, "method": "initialize", "params": {"clientInfo": {"name": "test", "version": "1"}}},
        {"id": 2, "method": "hooks/list", "params": {"cwds": [str(machine.project)]}},
    ]
    options = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "text": True, "cwd": machine.project}
    env = CODEX.environment(machine, "http://127.0.0.1")
    with subprocess.Popen([program.binary, "app-server"], env=env, **options) as server:
        print(*map(json.dumps, requests), sep="\n", file=server.stdin, flush=True)
        reply = next(reply for reply in map(json.loads, server.stdout) if reply.get("id") == 2)
    return reply["result"]["data"][0]["hooks"]


@pytest.mark.parametrize("program", PROGRAMS, ids=str)
def test_a_byte_order_mark_is_reported_just_where_it_voids_the_file(machine, program):
    put(hooks_file(machine, program.harness), '\ufeff{\r\n\t"hooks": {}\r\n}\r\n')
    init(program.harness, unattended=True)
    program.run(machine, LOOP)
    obstacles = doctor.obstacles(program.harness, machine.project, machine.project)
    assert ("byte-order mark" in str(obstacles)) == (not machine.incidents())


def test_claude_code_runs_no_third_hook_for_a_shell_call(machine):
    init()
    runtime.launcher().write_text(f'cat >> "{machine.root}/payloads"; echo >> "{machine.root}/payloads"\n')
    CLAUDE.run(machine, [Shell("true"), Shell("false"), Read(machine.project / "missing")])
    lines = filter(None, (machine.root / "payloads").read_text().splitlines())
    events = [payload["hook_event_name"] for payload in map(json.loads, lines)]
    call, failed_read = ["PreToolUse", "PostToolBatch"], ["PreToolUse", "PostToolUseFailure", "PostToolBatch"]
    assert [event for event in events if "Tool" in event] == call * 2 + failed_read


@pytest.mark.parametrize("program", PROGRAMS, ids=str)
def test_user_and_project_installs_count_once_in_a_home_with_a_space(machine, monkeypatch, program):
    machine.home = machine.home.rename(machine.root / "my hóme's")
    machine.env["HOME"] = str(machine.home)
    monkeypatch.setenv("HOME", str(machine.home))
    init(program.harness, user=True)
    init(program.harness, unattended=True)
    program.run(machine, LOOP)
    assert runs(machine) == 3


@pytest.mark.parametrize("user", [False, True])
def test_doctor_and_codex_agree_on_trust(machine, user):
    project, scope = machine.project, None if user else machine.project
    init("codex", user=user)
    assert len(doctor.obstacles("codex", project, scope)) == (1 if user else 2)
    config = put(
        machine.home / ".codex" / "config.toml", f'[projects."{project}"]\ntrust_level = "trusted"\n'
    )
    grants = [
        f'[hooks.state."{hook["key"]}"]\ntrusted_hash = "{hook["currentHash"]}"\n'
        for hook in codex_hooks(machine)
    ]
    put(config, config.read_text() + "".join(grants))
    init("codex", user=user, unattended=True)
    assert {hook["trustStatus"] for hook in codex_hooks(machine)} == {"trusted"}
    assert doctor.obstacles("codex", project, scope) == []

    put(config, config.read_text().replace("sha256:", "sha256:0", 1))
    assert "modified" in {hook["trustStatus"] for hook in codex_hooks(machine)}
    assert len(doctor.obstacles("codex", project, scope)) == 1


@pytest.mark.parametrize("user", [False, True])
@pytest.mark.parametrize("program", PROGRAMS, ids=str)
def test_the_mcp_server_is_registered_and_removed(machine, program, user):
    def listed():
        done = program.command(machine, "mcp", "list")
        return "breaker" in done.stdout + done.stderr

    put(machine.home / ".codex" / "config.toml", f'[projects."{machine.project}"]\ntrust_level = "trusted"\n')
    init(program.harness, user=user, mcp=True)
    assert listed()
    uninstall(user=user)
    assert not listed()


def test_old_and_new_entries_in_two_files_count_once(machine):
    """As after upgrading a project, when the user's settings or a branch still have release 0.1.0's."""
    written = json.loads((REPO / "tests/install/release-0.1.0.json").read_text())["after"]
    old = json.loads(written["project/.claude/settings.json"])
    put(hooks_file(machine, user=True), {"hooks": old["hooks"]})
    init(unattended=True)
    CLAUDE.run(machine, LOOP)
    assert runs(machine) == 3


def test_copilot_counts_once_what_it_finds_in_claude_codes_two_files(machine):
    init("claude", unattended=True)
    COPILOT.run(machine, LOOP)
    assert runs(machine) == 3
