import contextlib
import json
import os
import time

import psutil
import pytest

from breaker.harnesses import NAMES
from breaker.install import versions
from tests.support.outside import without_harnesses
from tests.support.settings import hooks_file, init, put, tree


@pytest.fixture
def on_path(machine, monkeypatch):
    """Puts a shell script on the PATH under a harness's name."""
    machine.env["PATH"] = f"{machine.root / 'bin'}{os.pathsep}{machine.env['PATH']}"
    monkeypatch.setenv("PATH", machine.env["PATH"])
    return lambda name, script: put(machine.root / "bin" / name, f"#!/bin/sh\n{script}\n").chmod(0o700)


def said(machine, *arguments, status=0):
    done = machine.breaker(*arguments)
    assert done.returncode == status, done
    return " ".join((done.stdout + done.stderr).split())


def events(machine, harness):
    return set(json.loads(hooks_file(machine, harness).read_text())["hooks"])


def test_tests_find_no_harness_of_this_machine(machine, on_path):
    assert [name for name in NAMES if versions.find(name)] == []
    on_path("claude", "")
    on_path("make", "")
    assert os.listdir(without_harnesses(machine.root / "bin")) == ["make"]


@pytest.mark.parametrize(("version", "harms"), [("2.1.100", True), ("2.1.101", False), ("2.1.127", False)])
def test_a_version_that_is_too_old_gets_nothing(machine, on_path, version, harms):
    on_path("claude", f"echo '{version} (Claude Code)'")
    before = tree(machine.root, leave_out=())
    refusal = said(machine, "init", status=1)
    assert f"Claude Code {version} is too old" in refusal and "Upgrade it to 2.1.128" in refusal
    assert ("permission rules" in refusal) == harms
    assert tree(machine.root, leave_out=()) == before


def test_one_old_harness_does_not_cost_the_others_their_hooks(machine, on_path):
    on_path("claude", "echo 2.1.64")
    assert "2.1.64 is too old" in said(machine, "init", "--harness", "claude,gemini", status=1)
    assert hooks_file(machine, "gemini").exists() and not hooks_file(machine).exists()


@pytest.mark.parametrize("command", ["init", "doctor"])
def test_hooks_that_do_harm_already_come_with_the_way_out(machine, on_path, command):
    init(user=True)
    on_path("claude", "echo 2.1.64")
    assert "breaker uninstall --harness claude --user`" in said(machine, command, status=1)


@pytest.mark.parametrize(
    ("harness", "older", "newer", "gained"),
    [
        ("claude", "2.1.334", "2.1.335", {"Interrupt"}),
        ("codex", "0.142.5", "0.177.4", {"Interrupt", "SessionEnd"}),
    ],
)
def test_a_version_gets_only_the_events_that_it_knows(machine, on_path, harness, older, newer, gained):
    on_path(harness, f"echo {harness}-cli {older}")
    assert f" {older}: " in said(machine, "init", "--harness", harness)
    before = events(machine, harness)
    on_path(harness, f"echo {newer}")
    init(harness)
    assert events(machine, harness) - before == gained


def test_doctor_asks_for_init_after_an_upgrade_but_minds_no_teammates_entries(machine, on_path):
    on_path("claude", "echo 2.1.201")
    init()
    assert "Version 2.1.201 is on the PATH" in said(machine, "doctor")
    on_path("claude", "echo 2.1.358")
    assert "out of date" in said(machine, "doctor", status=1)
    init()
    on_path("claude", "echo 2.1.201")
    assert "No problems found" in said(machine, "doctor")


@pytest.mark.parametrize(
    "script", ["echo unknown", "echo 'needs node 1.2.3'; exit 1", r"printf '\377'", "cat"]
)
def test_a_program_that_gives_no_version_counts_as_the_newest(machine, on_path, script):
    on_path("claude", script)
    init()
    assert "Interrupt" in events(machine, "claude")
    assert "Its version is not known" in said(machine, "doctor")


def test_a_program_that_hangs_is_ended_with_its_children(machine, on_path):
    on_path("claude", f"sleep 600 & echo $! > {machine.root}/child; wait")
    assert versions.ask(["claude"], patience=1) == {}
    child = int((machine.root / "child").read_text())
    with contextlib.suppress(psutil.NoSuchProcess):
        while psutil.Process(child).status() != psutil.STATUS_ZOMBIE:
            time.sleep(0.01)


def test_asking_leaves_no_file_and_starts_nothing_of_the_projects(machine, on_path, monkeypatch):
    on_path("codex", 'touch here "${CODEX_HOME:-$HOME}/there"; echo 0.150.0')
    put(machine.project / "claude", "#!/bin/sh\necho 2.1.358\n").chmod(0o700)
    monkeypatch.setenv("PATH", f".::{machine.env['PATH']}")
    before = tree(machine.root)
    assert versions.ask(NAMES) == {"codex": (0, 150, 0)}
    assert tree(machine.root) == before
