"""Hooks in a git repository: its worktrees, and the guard on a running Claude Code."""

import shutil

import pytest

from tests.support.claude import ClaudeSession
from tests.support.settings import edit, hooks_file, init, private_file, put, repository, tree, uninstall


@pytest.fixture(autouse=True)
def _repository(machine):
    repository(machine)


@pytest.fixture
def worktree(machine):
    machine.git("worktree", "add", machine.root / "tree")
    return machine.root / "tree"


def reload(machine):
    """The hook's answer when Claude Code notices new settings."""
    return ClaudeSession(machine).send("ConfigChange", source="local_settings")


def said(machine, *arguments, **options):
    return " ".join(machine.breaker(*arguments, **options).stdout.split())


@pytest.mark.parametrize("rules", [None, "", "*.o", "# mine\r\n*.o\r\n"])
def test_git_passes_over_the_private_file_until_uninstall(machine, rules):
    shutil.rmtree(machine.project / ".git" / "info")
    if rules is not None:
        put(machine.project / ".git" / "info" / "exclude", rules)
    before = tree(machine.root)
    init()
    assert not init().changes
    assert machine.git("ls-files", "--others", "--exclude-standard", ".claude") == ".claude/settings.json\n"
    uninstall()
    assert tree(machine.root) == before


def test_rules_added_since_stay_on_their_own_lines(machine):
    rules = put(machine.project / ".git" / "info" / "exclude", "*.o")
    init()
    put(rules, rules.read_text() + "*.a\n")
    uninstall()
    assert rules.read_text() == "*.o\n*.a\n"


def test_commands_in_a_worktree_act_on_the_whole_repository(machine, worktree):
    before = tree(machine.root)
    assert "Claude Code: on for this project" in said(machine, "init", "--unattended", cwd=worktree)
    assert private_file(machine).exists()
    assert sorted(path.name for path in worktree.iterdir()) == [".git", "src"]
    assert not (machine.home / ".claude").exists()
    for folder in (worktree, machine.project):
        assert "No problems found" in said(machine, "doctor", cwd=folder)
    said(machine, "uninstall", cwd=worktree)
    assert tree(machine.root) == before


def test_a_harness_that_reads_only_the_worktrees_file_is_not_called_on(machine, worktree):
    init("gemini")
    for command in ("status", "doctor"):
        assert "Gemini CLI does not read" in said(machine, command, cwd=worktree)


def test_lost_hooks_are_missed_beside_those_of_another_harness(machine):
    init("claude", "gemini")
    machine.git("stash", "-u")
    status = said(machine, "status")
    assert "claude: installed" in status and "gemini: NOT PROTECTED" in status
    assert machine.breaker("doctor").returncode == 1
    said(machine, "init")
    assert machine.breaker("doctor").returncode == 0


def test_a_cleaned_checkout_gets_its_private_file_back(machine):
    before = tree(machine.project)
    init()
    machine.git("clean", "-fdx")
    assert reload(machine)["decision"] == "block"
    assert len(machine.incidents()) == 1
    assert not reload(machine)
    assert "claude: installed" in said(machine, "status")
    uninstall()
    assert tree(machine.project) == before


def test_nothing_is_put_back_where_a_stash_would_collide_with_it(machine):
    init()
    put(machine.project / ".git" / "info" / "exclude", "")
    machine.git("stash", "--include-untracked", "--", ".claude")
    assert reload(machine)["decision"] == "block"
    machine.git("stash", "pop")
    assert not reload(machine)


EDITS = {
    "an entry removed": lambda settings: settings["hooks"].pop("PreToolUse"),
    "the guard removed": lambda settings: settings["hooks"].pop("ConfigChange"),
    "a matcher narrowed": lambda settings: settings["hooks"]["PreToolUse"][0].update(matcher="Read"),
    "hooks disabled": lambda settings: settings.update(disableAllHooks=True),
    "the file voided": lambda settings: settings.update(model=5),
}


@pytest.mark.parametrize("change", EDITS)
def test_only_an_edit_that_switches_the_hooks_off_is_blocked(machine, change):
    init()
    edit(private_file(machine), lambda settings: settings.update(model="opus"))
    assert not reload(machine)
    for file in (hooks_file(machine), private_file(machine)):
        edit(file, EDITS[change])
    assert reload(machine)["decision"] == "block"


def test_hooks_that_a_person_removed_stay_removed(machine):
    init()
    uninstall()
    assert not reload(machine)
    assert not private_file(machine).exists()
    assert "not installed" in said(machine, "status")


def test_a_session_that_never_read_the_projects_files_is_left_alone(machine):
    """Outside a repository, a launch in a subfolder has hooks only through the plugin."""
    shutil.rmtree(machine.project / ".git")
    init()
    edit(private_file(machine), EDITS["hooks disabled"])
    assert reload(machine)["decision"] == "block"
    machine.project /= "src"
    assert not reload(machine)
