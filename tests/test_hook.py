"""The hook as a process: whatever happens, the agent goes on and earlier records still open."""

import ctypes
import json
import os
import resource
import shlex
import shutil
import subprocess
import sys

import pytest

from breaker import hook
from breaker.model.config import Config
from breaker.model.events import Finished
from breaker.store import checkpoints, journal, lock, logs
from tests.support.claude import HOOK, ClaudeSession, Reply
from tests.support.secrets import PLANTED


@pytest.fixture
def agent(machine):
    machine.configure(preset="unattended")
    return ClaudeSession(machine, command=HOOK)


def fail(agent, times=1):
    return [agent.bash("make", "Exit code 2\nno rule") for _ in range(times)][-1]


def journal_of(agent):
    return journal.path_of(agent.machine.project, "claude", agent.session)


def checkpoint_of(agent):
    return checkpoints.path_of(agent.machine.project, journal.name_of("claude", agent.session))


def errors(machine):
    return [entry["error"] for entry in logs.errors(machine.project)]


def spawn(machine, **options):
    return subprocess.Popen(HOOK, cwd=machine.project, env=machine.env, stdout=subprocess.PIPE, **options)


def start_batch(agent, number, **options):
    entry = agent.entry("Bash", command=f"basename {number}") | {"tool_response": str(number)}
    source = agent.machine.root / f"payload{number}"
    source.write_text(json.dumps(agent.payload("PostToolBatch", tool_calls=[entry])))
    with source.open() as stdin:
        return spawn(agent.machine, stdin=stdin, **options)


def finished_calls(agent):
    return [record.call.number for record in journal.read(journal_of(agent)) if isinstance(record, Finished)]


@pytest.mark.parametrize(
    "stdin", ["", "{", "[]", "null", '{"hook_event_name": "PreToolUse"}', "deep", "large"]
)
@pytest.mark.hook_errors
def test_bad_input_passes_and_is_recorded(machine, stdin):
    stdin = (
        "[" * 200_000 if stdin == "deep" else " " * (hook.MAX_INPUT_BYTES + 1) if stdin == "large" else stdin
    )
    done = machine.run(*HOOK, stdin=stdin)
    assert (done.returncode, done.stdout, done.stderr) == (0, "", "")
    assert len(errors(machine)) == 1


@pytest.mark.hook_errors
def test_input_that_never_closes(machine):
    with spawn(machine, stdin=subprocess.PIPE) as process:
        assert process.wait(timeout=60) == 0
    assert "did not close" in errors(machine)[0]


def test_32_hooks_at_once_lose_and_double_nothing(agent):
    for process in [start_batch(agent, number) for number in range(32)]:
        assert process.communicate()[0] == b""
    with open(journal_of(agent)) as lines:
        assert len([json.loads(line) for line in lines]) == 1 + 2 * 32
    assert len(finished_calls(agent)) == journal.peek(journal_of(agent), Config()).calls == 32


def test_a_lock_that_is_never_released_costs_no_record(agent):
    fail(agent, 3)
    with checkpoints.open_file(checkpoint_of(agent)) as held:
        lock.acquire(held)
        assert start_batch(agent, 0).communicate(timeout=60)[0] == b""
    assert finished_calls(agent) == [1, 2, 3, 4]


KILLED_HOOK = """
import os, sys
from breaker.hook import main
left = [int(sys.argv[1])]
def watch(frame, event, function):
    if event == "c_call" and function.__qualname__ == "FileIO.write":
        left[0] -= 1
        if not left[0]:
            os._exit(9)
sys.setprofile(watch)
main("claude")
"""


@pytest.mark.parametrize("write", [1, 2])
def test_a_kill_before_the_journal_or_the_checkpoint_is_written(agent, machine, write):
    fail(agent, 2)
    entry = agent.entry("Bash", command="ls") | {"tool_response": "a.py"}
    payload = json.dumps(agent.payload("PostToolBatch", tool_calls=[entry]))
    assert machine.run(sys.executable, "-c", KILLED_HOOK, write, stdin=payload).returncode == 9
    assert not fail(agent) and fail(agent).denied
    assert len(finished_calls(agent)) == agent.state().calls == 3 + write


@pytest.mark.parametrize("damage", ["torn journal", "torn checkpoint", "no checkpoint", "old checkpoint"])
def test_the_state_survives(agent, damage):
    fail(agent)
    checkpoint = agent.machine.project / checkpoint_of(agent)
    old = checkpoint.read_bytes()
    fail(agent, 2)
    if damage == "torn journal":
        with open(journal_of(agent), "a") as file:
            file.write('{"@":"Finis')
    elif damage == "no checkpoint":
        checkpoint.unlink()
    else:
        checkpoint.write_bytes(
            old if damage == "old checkpoint" else old[:200] + checkpoint.read_bytes()[200:]
        )
    assert fail(agent).denied
    assert finished_calls(agent) == [1, 2, 3, 4]


@pytest.mark.hook_errors
def test_a_full_disk(agent):
    fail(agent, 3)
    room = os.path.getsize(journal_of(agent)) + 20
    process = start_batch(
        agent, 0, preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_FSIZE, (room, room))
    )
    assert (list(json.loads(process.communicate()[0])), process.returncode) == (["systemMessage"], 0)
    assert "too large" in errors(agent.machine)[0]
    assert fail(agent).denied


@pytest.mark.hook_errors
def test_a_project_that_cannot_be_written(machine):
    machine.state.write_text("a file in the way, which stops root too")
    agent = ClaudeSession(machine, command=HOOK)
    assert list(fail(agent)) == ["systemMessage"]
    assert not fail(agent)
    machine.configure_user(preset="unattended")
    assert fail(agent, 2).denied
    assert ".histori" in errors(machine)[0]


def obey_file_modes():
    """Linux lets root write anywhere, unless this bit is set before a program starts."""
    set_securebits, no_root = 28, 1
    if os.getuid() == 0 and ctypes.CDLL(None).prctl(set_securebits, no_root, 0, 0, 0):
        raise OSError("root cannot give up its powers here")


@pytest.mark.parametrize("read_only", [["project"], ["home"], ["project", "home"]], ids=" and ".join)
@pytest.mark.hook_errors
def test_read_only_folders(agent, machine, read_only):
    def send(event, **fields):
        with spawn(
            machine, stdin=subprocess.PIPE, stderr=subprocess.STDOUT, preexec_fn=obey_file_modes
        ) as process:
            output = process.communicate(json.dumps(agent.payload(event, **fields)).encode())[0]
        assert process.returncode == 0
        return Reply(json.loads(output or "{}"))

    agent.send = send
    for name in read_only:
        (machine.state if name == "project" else machine.home).chmod(0o500)
    assert ("Permission denied" in agent.prompt().notice) == ("project" in read_only)
    assert fail(agent, 4).denied


def test_state_is_private(agent, machine):
    shutil.rmtree(machine.state)
    agent.prompt()
    assert fail(agent, 6).halted
    written = [machine.state, *machine.state.rglob("*"), *(machine.home / ".histori").rglob("*")]
    assert [path for path in written if path.stat().st_mode & 0o077] == []


@pytest.mark.parametrize("depth", [200, 900, 100_000])
@pytest.mark.hook_errors
def test_nested_arguments_and_results_cost_no_later_call(agent, depth):
    nested = '{"a":' * depth + "1" + "}" * depth
    entry = agent.entry("mcp__a__b", deep="NESTED") | {"tool_response": ["NESTED"]}
    line = {
        "type": "assistant",
        "message": {"model": agent.model, "usage": {"output_tokens": 1}, "content": [{"input": "NESTED"}]},
    }
    agent.transcript.write_text(json.dumps(line).replace('"NESTED"', nested) + "\n")
    for payload in agent.payload("PreToolUse", **entry), agent.payload("PostToolBatch", tool_calls=[entry]):
        done = agent.machine.run(*HOOK, stdin=json.dumps(payload).replace('"NESTED"', nested))
        assert (done.returncode, done.stdout, done.stderr) == (0, "", "")
    assert fail(agent, 4).denied


def test_state_deleted_in_the_middle_of_a_call(machine):
    agent = ClaudeSession(machine)
    entry = agent.entry("Bash", command="git clean -fdx")
    agent.before(entry)
    shutil.rmtree(machine.state)
    assert not agent.after((entry, "Removing .histori/"))
    assert (finished_calls(agent), errors(machine)) == ([1], [])


def test_a_clock_that_jumps_causes_no_incident(agent):
    agent.command = None
    for number, now in enumerate([2e9, 1e9, 2e9, 0.0, 1e9]):
        agent.clock = lambda now=now: now
        assert not agent.bash("git status", f"{number // 2} files changed")
    assert fail(agent, 4).denied


@pytest.mark.parametrize(
    "session", ["../../../out", "/tmp/out", "x" * 5000, "\udcff\0", "", "."], ids=range(6)
)
def test_odd_session_ids_stay_inside(agent, session):
    agent.session = session
    agent.prompt()
    assert fail(agent, 4).denied
    assert sorted(os.listdir(agent.machine.root)) == ["home", "project"]
    assert os.listdir(agent.machine.project) == [".histori"]


def test_an_id_that_looks_like_a_records_tag(agent):
    agent.spend("@", output_tokens=1)
    assert fail(agent, 4).denied


def test_a_project_path_that_is_not_utf8(machine):
    machine.project = machine.root / os.fsdecode(b"caf\xe9")
    machine.state = machine.project / ".histori"
    machine.project.mkdir()
    machine.configure(preset="unattended")
    assert fail(ClaudeSession(machine, command=HOOK), 4).denied


@pytest.mark.parametrize(
    "link",
    [
        *("", "sessions", "goals", "handoffs"),
        *(".gitignore", "incidents.jsonl", "errors.jsonl", "goal.md", "goal.json", "goal.lock", "pause.json"),
        *("sessions/claude.session-1.jsonl", "sessions/claude.session-1.checkpoint"),
    ],
)
@pytest.mark.hook_errors
def test_links_planted_by_a_repo_are_not_followed(machine, link):
    outside = machine.root / "outside"
    outside.mkdir()
    (outside / "file").write_text("private words")
    (machine.home / ".histori").mkdir()
    (machine.home / ".histori" / "config.json").write_text('{"preset": "unattended"}')
    (machine.state / link).parent.mkdir(parents=True, exist_ok=True)
    (machine.state / link).symlink_to(outside / "file" if "." in link else outside)
    agent = ClaudeSession(machine)
    replies = [agent.start(), agent.prompt(), fail(agent, 6), agent.start("compact"), agent.stop()]
    assert [(path.name, path.read_text()) for path in outside.iterdir()] == [("file", "private words")]
    assert "private words" not in str(replies)
    assert replies[2].halted


@pytest.mark.hook_errors
def test_planted_secrets_reach_no_file(machine):
    machine.configure(preset="unattended")
    for number, (text, _) in enumerate(PLANTED):
        agent = ClaudeSession(machine, f"session-{number}")
        agent.prompt(f"Deploy commit 9fceb02d0ae5 with {text}")
        agent.bash(f"sed -e s/a/b/ -e {shlex.quote(text)} notes > {shlex.quote(text)}")
        agent.call("Write", "File created", file_path=f"/tmp/{text}", content=text)
        assert [agent.bash(f"deploy {text}", f"Exit code 1\nError: {text}") for _ in range(6)][-1].halted
        logs.add_error(machine.project, "claude", agent.session, ValueError(text), 0)
    stored = machine.stored_text()
    assert [secret for _, secret in PLANTED if secret in stored] == []
    assert "9fceb02d0ae5" in stored


def test_healthy_calls_leave_no_text(agent):
    agent.bash("echo marker-in-command", "marker-in-result")
    agent.call("Write", "File created", file_path="/a.py", content="marker-in-content")
    assert "marker-in" not in agent.machine.stored_text()


@pytest.mark.hook_errors
def test_a_journal_of_a_later_format_is_left_alone(agent):
    agent.prompt()
    os.unlink(checkpoint_of(agent))
    path = agent.machine.project / journal_of(agent)
    path.write_text(later := path.read_text().replace(f'"format":{journal.FORMAT}', '"format":999'))
    assert "newer breaker" in fail(agent).notice
    assert path.read_text() == later
