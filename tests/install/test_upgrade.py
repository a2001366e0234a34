"""From release 0.1.0. The fixture holds what its init, config, goal and hook wrote on a scratch machine."""

import json
from pathlib import Path

import pytest

from breaker.harnesses import presence
from breaker.install import runtime
from breaker.store.stamp import stamp
from tests.support.claude import ClaudeSession
from tests.support.settings import brakes, hooks_file, installed_command, put, tree

WRITTEN = json.loads(Path(__file__).with_name("release-0.1.0.json").read_text())


@pytest.fixture(autouse=True)
def _used_with_the_old_release(machine):
    """The user's files come first: the goal's stamp is made of their key and the project's path."""
    for name, text in sorted(WRITTEN["after"].items()):
        if "$STAMP" in text:
            text = text.replace("$STAMP", stamp(machine.project))
        put(machine.root / name, text.replace("$ROOT", str(machine.root)))
    presence.runtime().code.mkdir()


def said(machine, *arguments):
    done = machine.breaker(*arguments)
    assert done.returncode == 0, done
    return " ".join(done.stdout.split())


def test_init_keeps_the_config_and_the_records(machine):
    assert "Brake mode" in said(machine, "init")
    assert runtime.is_current()
    assert "500" in said(machine, "config", "get", "budget.sessionUsd")
    assert "900" in said(machine, "config", "get", "budget.turnCalls")
    assert "`make` failed the same way 3 times" in said(machine, "log")
    assert "session-1" in said(machine, "sessions")
    assert "Make the build pass" in said(machine, "goal")
    assert "make" in said(machine, "handoff", "latest")
    assert brakes(ClaudeSession(machine, "session-2", command=installed_command(hooks_file(machine))))
    assert "No problems found" in said(machine, "doctor", "--harness", "claude,gemini,copilot,cursor")


@pytest.mark.parametrize("upgraded", [False, True])
def test_uninstall_gives_back_the_original_bytes(machine, upgraded):
    if upgraded:
        said(machine, "init")
    said(machine, "uninstall")
    [original] = WRITTEN["before"].values()
    assert tree(machine.project) == {".claude": None, ".claude/settings.json": original.encode()}


def test_codex_is_asked_to_trust_one_handler_again(machine):
    said(machine, "init")
    old = json.loads(WRITTEN["after"]["project/.codex/hooks.json"])["hooks"]
    new = json.loads(hooks_file(machine, "codex").read_text())["hooks"]
    for [group] in new.values():
        del group["hooks"][0]["commandWindows"]  # which is no part of the trust on other systems
    assert [event for event in new if new[event] != old[event]] == ["SessionStart"]


def test_before_init_the_old_hooks_count_as_on_and_out_of_date(machine):
    put(
        machine.home / presence.LAUNCHER,
        runtime.launcher().read_text().replace("/usr/bin/python3.11", "/bin/sh"),
    )
    assert "claude: installed for the project" in said(machine, "status")
    assert "out of date" in machine.breaker("doctor").stdout


def test_the_old_init_cannot_replace_the_launcher_afterwards(machine):
    said(machine, "init")
    with pytest.raises(OSError):  # its first step in writing the file
        runtime.launcher().with_name(".hook.sh.breaker-tmp").unlink(missing_ok=True)
