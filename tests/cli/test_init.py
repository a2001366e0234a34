import shutil
import sysconfig

import pytest

from breaker.harnesses.presence import PYTHON_FILE
from tests.support.claude import ClaudeSession
from tests.support.settings import FOREIGN, brakes, hooks_file, installed_command, put, repository, tree


@pytest.fixture
def breaker(machine):
    """Runs breaker from the PATH. Returns what it printed, with nothing of this machine in it."""
    machine.env["PATH"] = f"{sysconfig.get_path('scripts')}:{machine.env['PATH']}"

    def run(*arguments, status=0, **options):
        done = machine.breaker(*arguments, **options)
        assert done.returncode == status, done
        return (done.stdout + done.stderr).replace(str(machine.root), "")

    return run


def test_init_twice_then_uninstall_twice(machine, breaker, snapshot):
    assert breaker("init", "--unattended") == snapshot(name="init")
    assert brakes(ClaudeSession(machine, command=installed_command(hooks_file(machine))))
    before = tree(machine.project, leave_out=())
    assert breaker("init") == snapshot(name="again")
    assert tree(machine.project, leave_out=()) == before
    assert breaker("uninstall") + breaker("uninstall") == snapshot(name="uninstall")
    assert [path.name for path in machine.project.iterdir()] == [".histori"]


def test_from_a_subfolder_with_other_harnesses_in_use(machine, breaker, snapshot):
    for folder in (".histori", ".github", ".gemini", "src", "../home/.codex"):
        (machine.project / folder).mkdir()
    assert breaker("init", "--strict", cwd=machine.project / "src") == snapshot


def test_every_harness(breaker, snapshot):
    assert breaker("init", "--harness", "all") == snapshot


def test_in_the_home_folder_it_is_a_user_install(machine, breaker, snapshot):
    assert breaker("init", "--harness", "codex", "--harness", "claude", cwd=machine.home) == snapshot
    assert breaker("uninstall") == snapshot(name="in a project")


def test_a_dry_run_shows_the_diff_and_writes_nothing(machine, breaker, snapshot):
    put(hooks_file(machine, "cursor"), {"version": 1, "hooks": {"stop": [FOREIGN]}})
    before = tree(machine.root, leave_out=())
    assert breaker("init", "--harness", "cursor", "--dry-run") == snapshot
    assert tree(machine.root, leave_out=()) == before


def test_refusals(machine, breaker, snapshot):
    put(hooks_file(machine), '{\n  "model": "opus",\n}')
    assert breaker("init", status=1) + breaker("init", "--harness", "vim", status=1) == snapshot


def test_a_harness_that_has_hooks_switched_off_is_not_called_on(machine, breaker):
    put(machine.project / ".claude" / "settings.local.json", {"disableAllHooks": True})
    assert "but not on yet.\n  1. disableAllHooks is set in /project/.claude/settings.local" in breaker(
        "init"
    )


def test_a_hook_that_does_not_work_fails_init(machine, breaker):
    breaker("init")
    python = put(machine.root / "python", '#!/bin/sh\n[ "$3" = -c ] || echo Out of order >&2\n')
    python.chmod(0o700)
    put(machine.home / PYTHON_FILE, f"{python}\n")
    said = " ".join(breaker("init", status=1).split())
    assert "installed but does not work" in said and "Out of order" in said


def test_a_persons_init_accepts_the_config_and_lists_what_that_loosened(machine, breaker):
    breaker("init", "--unattended")
    machine.write_config(preset="unattended", budget={"sessionUsd": 900})
    assert "not in force" in " ".join(breaker("doctor", status=1).split())
    assert "budget.sessionUsd = 900" in breaker("init")
    assert "No problems found" in breaker("doctor")


def test_unattended_does_not_accept_the_config_of_a_fresh_clone(machine, breaker):
    machine.write_config(mode="warn", ignore=["*"])
    repository(machine)
    said = " ".join(breaker("init", "--unattended").split())
    assert "Brake mode" in said and 'not in force: ignore = ["*"]' in said
    assert brakes(ClaudeSession(machine, command=installed_command(hooks_file(machine))))


def test_init_brings_back_a_config_that_was_lost(machine, breaker):
    breaker("init", "--unattended")
    shutil.rmtree(machine.state)
    assert "Brake mode" in breaker("init")
    assert "unattended" in (machine.state / "config.json").read_text()


def test_an_agent_can_tighten_but_neither_accept_nor_uninstall(machine, breaker):
    agent = {"CODEX_THREAD_ID": "one", "CODEX_SESSION_ID": "one"}
    assert "Brake mode" in breaker("init", "--unattended", env=agent)
    machine.write_config(preset="assisted")
    assert "Brake mode" in breaker("init", env=agent)
    assert "Only a person" in breaker("uninstall", status=1, env=agent)
    assert hooks_file(machine).exists()
    assert len(machine.incidents()) == 1
