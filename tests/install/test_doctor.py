import json
import shutil
import time

import pytest

from breaker.harnesses.presence import DATA_FOLDER
from breaker.install import doctor, invocation, runtime
from breaker.store import logs, pause
from tests.support.claude import ClaudeSession
from tests.support.settings import edit, hooks_file, init, installed_command, private_file, put

HOUR = 3600


@pytest.fixture
def problems(machine, monkeypatch):
    monkeypatch.setattr(invocation, "prefix", lambda: "breaker")

    def examine(*names, later=0):
        subjects = doctor.examine(machine.project, list(names), time.time() + later).values()
        texts = [finding.text for findings in subjects for finding in findings if finding.level == "problem"]
        return [text.replace(str(runtime.folder()), "CODE").replace(str(machine.root), "") for text in texts]

    return examine


def replace_in(path, old, new):
    path.write_text(path.read_text().replace(old, new, 1))


BREAKAGES = {
    "runtime deleted": lambda machine: shutil.rmtree(machine.home / DATA_FOLDER),
    "runtime stale": lambda machine: put(runtime.folder() / "breaker" / "hook.py", ""),
    "entry altered": lambda machine: replace_in(hooks_file(machine), '"timeout": 10', '"async": true'),
    "entry dropped": lambda machine: replace_in(hooks_file(machine), '"PreToolUse"', '"Other"'),
    "settings broken": lambda machine: replace_in(hooks_file(machine), "{", "{,"),
    "settings deleted": lambda machine: shutil.rmtree(machine.project / ".claude"),
    "private file overwritten": lambda machine: put(private_file(machine), "{}"),
    "wrong type": lambda machine: edit(
        hooks_file(machine), lambda all: all.update(permissions={"allow": "Bash"})
    ),
    "hooks disabled": lambda machine: put(hooks_file(machine, user=True), {"disableAllHooks": True}),
    "file voided": lambda machine: replace_in(
        hooks_file(machine), '"PreToolUse": [', '"PreToolUse": [{"hooks": [{"type": "shell"}]},'
    ),
    "config broken": lambda machine: machine.configure(mdoe="brake"),
    "paused": lambda machine: pause.save(machine.project, {pause.EVERY_SESSION: None}),
    "server gone": lambda machine: (machine.home / DATA_FOLDER / "mcp.sh").unlink(),
}


@pytest.mark.parametrize("breakage", BREAKAGES)
def test_each_problem_comes_with_its_remedy(machine, problems, snapshot, breakage):
    init(mcp=True)
    BREAKAGES[breakage](machine)
    found = problems()
    assert found
    assert found == snapshot


def test_a_removed_interpreter_is_found_and_init_mends_it(machine, problems):
    init(user=True)
    put(machine.home / DATA_FOLDER / "python", "/gone/python\n")
    assert "/gone/python, is gone" in problems()[0]
    assert problems()[0].endswith("breaker init --user`.")
    init(user=True)
    assert problems() == []


def test_never_having_run_becomes_a_problem(machine, problems):
    init()
    assert problems() == []
    assert "never ran" in problems(later=2 * HOUR)[0]
    ClaudeSession(machine).prompt()
    assert problems(later=2 * HOUR) == []


@pytest.mark.hook_errors
def test_a_hook_error_is_a_problem_until_a_later_session_runs_without_it(machine, problems):
    init()
    ClaudeSession(machine).prompt()
    logs.add_error(machine.project, "claude", "session-1", "No space left", time.time())
    assert "No space left" in problems()[0]
    assert problems(later=25 * HOUR) == []
    ClaudeSession(machine, "session-2", command=installed_command(hooks_file(machine))).prompt()
    assert problems() == []


def test_a_harness_that_is_asked_for_must_be_installed(problems):
    init()
    assert problems("gemini") == ["No hooks are installed. Run `breaker init --harness gemini`."]


@pytest.mark.parametrize(
    ("harness", "file", "content", "message"),
    [
        ("gemini", ".gemini/settings.json", '{"hooksConfig": {"enabled": false}}', "enabled is false"),
        ("gemini", ".gemini/settings.json", '{"hooksConfig": {"disabled": ["breaker"]}}', "disabled in"),
        ("copilot", ".copilot/settings.json", '{"disableAllHooks": true}', "disableAllHooks"),
        ("codex", ".codex/config.toml", "[features]\nhooks = false", "Hooks are off"),
        ("codex", ".codex/config.toml", "", "does not trust this project"),
        ("codex", ".codex/config.toml", "", "does not trust these hooks"),
    ],
)
def test_obstacles_in_a_harnesss_own_settings(machine, harness, file, content, message):
    init(harness)
    put(machine.home / file, content)
    assert message in " ".join(doctor.obstacles(harness, machine.project, machine.project))


def test_a_byte_order_mark_stays_but_is_reported_where_it_voids_the_file(machine, problems):
    put(hooks_file(machine, "copilot"), "\ufeff{}")
    init("copilot")
    assert "byte-order mark" in problems()[0]


def test_keys_that_claude_code_drops_when_it_saves_are_not_missed(machine, problems):
    def drop(content):
        for groups in content["hooks"].values():
            del groups[0]["hooks"][0]["histori-breaker"]

    init()
    edit(hooks_file(machine), drop)
    assert problems() == []


@pytest.mark.parametrize("breakage", ["runtime deleted", "settings deleted", "hooks disabled"])
def test_status_gives_doctors_reason(machine, problems, breakage):
    init(unattended=True)
    assert "NOT PROTECTED" not in machine.breaker("status").stdout
    BREAKAGES[breakage](machine)
    status = " ".join(machine.breaker("status", env={"COLUMNS": "400"}).stdout.split())
    assert f"claude: NOT PROTECTED. {problems()[0]}" in status.replace(str(machine.root), "")


def test_it_runs_no_command_from_the_projects_settings(machine, problems):
    init()
    put(
        hooks_file(machine),
        hooks_file(machine).read_text().replace("trap ", f"touch {machine.root}/ran; trap "),
    )
    assert problems()
    assert not (machine.root / "ran").exists()


def test_the_plugin_alone_is_no_problem(machine):
    put(hooks_file(machine, user=True), {"enabledPlugins": {"breaker@breaker": True}})
    done = machine.breaker("doctor")
    assert (done.returncode, "through the plugin" in done.stdout) == (0, True)


def test_the_command(machine, snapshot):
    assert machine.breaker("doctor").returncode == 1
    init(unattended=True)
    done = machine.breaker("doctor")
    assert done.returncode == 0
    assert done.stdout.replace(runtime.interpreter(), "PYTHON").replace(str(machine.root), "") == snapshot


def test_a_test_notice_is_sent_only_when_asked_for(machine):
    init()
    machine.configure_user(notify={"command": f"cat > {machine.root}/notice"})
    assert machine.breaker("doctor").returncode == 0
    assert not (machine.root / "notice").exists()
    done = machine.breaker("doctor", "--notify")
    assert (done.returncode, "ran with a test notice" in done.stdout) == (0, True)
    assert json.loads((machine.root / "notice").read_text())["event"] == "test"


def test_a_notice_that_fails_is_a_problem(machine):
    init()
    machine.configure_user(notify={"command": "echo No such topic >&2; exit 22"})
    done = machine.breaker("doctor", "--notify")
    assert done.returncode == 1
    assert "exited with 22" in done.stdout and "No such topic" in " ".join(done.stdout.split())
