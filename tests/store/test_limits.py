"""Only a person loosens a limit, and nothing in the work tree switches the brake off."""

import json
import shutil
import sys

import pytest

from breaker.store import limits, user_store
from tests.support.claude import ClaudeSession

LOOSE = {
    "ignore": ["*"],
    "mode": "warn",
    "preset": "assisted",
    "enabled": {"D1": False, "D2": False},
    "thresholds": {"failCount": 999, "repeatCount": 999},
    "budget": {"sessionUsd": None},
    "prices": {"claude-opus-5-6": {"input": 0, "output": 0}},
}


def laps(agent, times=6):
    """How many of so many equal, failing calls run."""
    return sum(not agent.bash("make", "Exit code 2\nno rule").denied for _ in range(times))


def started(machine, **options):
    agent = ClaudeSession(machine, **options)
    agent.start()
    agent.prompt()
    agent.bash("ls", "a.py")
    return agent


@pytest.mark.parametrize("key", LOOSE)
def test_a_config_that_came_with_a_clone_waits_for_the_person(machine, key):
    machine.configure_user(preset="unattended")
    users = limits.load(machine.project).config
    machine.write_config(**{key: LOOSE[key]})
    assert limits.load(machine.project).config == users
    agent = ClaudeSession(machine)
    assert "`breaker config accept`" in agent.start().notice
    assert not agent.prompt() and laps(agent) == 3
    assert "D7" not in {incident["detector"] for incident in machine.incidents()}
    assert any(key in words for words in limits.accept(machine.project))
    assert limits.load(machine.project).config != users
    assert limits.load(machine.project).notes == []


def test_what_a_clone_asked_for_in_vain_does_not_outrank_the_users_later_choice(machine):
    machine.write_config(mode="warn", budget={"sessionUsd": 50})
    assert limits.load(machine.project).config.session_usd == 50
    machine.configure_user(preset="unattended", budget={"sessionUsd": 10})
    config = limits.load(machine.project).config
    assert (config.mode, config.session_usd) == ("brake", 10)


@pytest.mark.parametrize("whose", ["project", "user"])
def test_an_edit_during_a_turn_is_an_incident_and_does_not_hold(machine, whose):
    file = (machine.state if whose == "project" else machine.home / ".histori") / "config.json"
    (machine.configure if whose == "project" else machine.configure_user)(preset="unattended")
    agent = started(machine)
    file.write_text(json.dumps(LOOSE))
    assert laps(agent) == 3
    assert [each["detector"] for each in machine.incidents()] == ["D7", "D2", "D2", "D2"]


def test_a_tighter_limit_holds_at_once_and_cannot_be_taken_back(machine):
    machine.configure(preset="unattended", budget={"sessionUsd": 20})
    for written, in_force in (1, 1), (20, 1), (0.5, 0.5):
        machine.write_config(preset="unattended", budget={"sessionUsd": written})
        assert limits.load(machine.project).config.session_usd == in_force


def test_accepting_one_key_leaves_the_others_waiting(machine):
    machine.write_config(ignore=["*"], budget={"sessionUsd": 900})
    assert limits.accept(machine.project, ["budget.sessionUsd"]) == ["budget.sessionUsd = 900"]
    assert limits.load(machine.project).waiting == {"ignore": ["*"]}


@pytest.mark.parametrize(
    ("values", "without", "loosens"),
    [
        ({"budget.sessionUsd": 1}, "", False),
        ({"budget.sessionUsd": 6}, "", True),
        ({}, "budget.sessionUsd", True),
        ({"mode": "warn"}, "", True),
        ({}, "ignore", False),
        ({"fatigue.mode": "auto"}, "", False),
    ],
)
def test_which_changes_loosen(machine, values, without, loosens):
    machine.configure(preset="unattended", budget={"sessionUsd": 5}, ignore=["ls"])
    assert bool(limits.would_loosen(machine.project, values, without)) == loosens


def test_a_misspelt_key_is_named_once_and_the_others_hold(machine):
    machine.write_config(preset="unattended", budgets={})
    agent = ClaudeSession(machine)
    assert "unknown key 'budgets'" in agent.start().notice
    assert not agent.prompt() and laps(agent) == 3


def test_a_file_that_cannot_be_read_leaves_its_last_settings_in_force(machine):
    machine.configure(preset="unattended")
    (machine.state / "config.json").write_text("{")
    agent = ClaudeSession(machine)
    assert "stay in force" in agent.start().notice
    assert laps(agent) == 3


@pytest.mark.parametrize("command", ["git stash -u", "git stash -a", "git clean -fdx", "rm -rf .histori"])
def test_the_count_and_the_halt_survive_the_work_tree(machine, command):
    machine.git("init")
    machine.git("commit", "--allow-empty", "-m", "Start")
    machine.git("config", "user.name", "dev")
    machine.git("config", "user.email", "dev@example.org")
    machine.configure(preset="unattended")
    agent = started(machine)
    assert laps(agent, 2) == 2
    assert machine.run("sh", "-c", command).returncode == 0
    assert not (machine.state / "config.json").exists()
    assert laps(agent) == 1
    shutil.rmtree(machine.state)
    assert agent.bash("ls").halted
    assert laps(started(machine, session="later")) == 3


def test_a_session_keeps_its_project_when_the_mark_of_that_is_deleted(machine):
    machine.configure(preset="unattended")
    agent = ClaudeSession(machine)
    (machine.project / "sub").mkdir()
    machine.project /= "sub"
    agent.start()
    shutil.rmtree(machine.state)
    assert laps(agent) == 3


def test_worktrees_share_the_config_and_the_record(machine):
    machine.git("init")
    machine.git("commit", "--allow-empty", "-m", "Start")
    machine.configure(preset="unattended")
    main, worktree = machine.project, machine.root / "elsewhere"
    machine.git("worktree", "add", worktree)
    machine.project = worktree
    agent = started(machine)
    (handoff := worktree / ".histori/handoffs/notes.md").parent.mkdir(parents=True)
    handoff.write_text("# Goal\nShip it.")
    agent.call("Write", "File created", file_path=str(handoff), content="# Goal\nShip it.")
    assert laps(agent) == 3
    machine.git("worktree", "remove", worktree, cwd=main)
    assert len(machine.incidents()) == 3
    assert (machine.state / "handoffs/notes.md").read_text() == "# Goal\nShip it."


def test_an_empty_gitignore_is_mended_before_a_prompt_is_stored(machine):
    machine.git("init")
    machine.write_config()
    (machine.state / ".gitignore").touch()
    started(machine)
    machine.git("add", "-A")
    assert machine.git("ls-files").split() == [".histori/config.json"]


def test_a_pause_or_a_reset_that_the_agent_writes_does_nothing(machine):
    machine.configure(preset="unattended")
    agent = started(machine)
    assert laps(agent) == 3
    stamp = json.loads((machine.state / "goal.json").read_text())["stamp"]
    (machine.state / "pause.json").write_text(json.dumps({"until": {"": None}, "stamp": stamp}))
    with next((machine.state / "sessions").iterdir()).open("a") as journal:
        journal.write('{"@":"Reset"}\n')
    assert agent.bash("ls").halted


@pytest.mark.hook_errors
def test_a_damaged_store_is_reported_and_the_files_still_hold(machine):
    machine.configure(preset="unattended")
    (machine.home / ".histori" / user_store.NAME).write_bytes(b"x" * 5000)
    agent = ClaudeSession(machine)
    assert "is damaged" in agent.start().notice
    assert laps(agent) == 3


ASK = [sys.executable, "-c", "from breaker.harnesses.person import is_person; print(is_person())"]


@pytest.mark.parametrize(
    ("env", "is_person"),
    [
        ({}, True),
        ({"CLAUDECODE": "1", "CLAUDE_CODE_SSE_PORT": "1"}, True),
        ({"CLAUDECODE": "1"}, False),
        ({"CODEX_THREAD_ID": "a"}, False),
        ({"GEMINI_CLI": "1"}, False),
        ({"COPILOT_AGENT_SESSION_ID": "a"}, False),
        ({"CURSOR_AGENT": "1"}, False),
    ],
)
def test_an_agents_tool_is_told_from_a_persons_terminal(machine, env, is_person):
    assert machine.run(*ASK, env=env).stdout == f"{is_person}\n"
    if sys.platform == "linux":
        cleared = machine.run("sh", "-c", 'env -i HOME="$HOME" "$@"; true', "sh", *ASK, env=env)
        assert cleared.stdout == f"{is_person}\n"
