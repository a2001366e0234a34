import json
import os
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

from breaker.harnesses import NAMES
from breaker.install import runtime, self_test
from tests.support.claude import ClaudeSession
from tests.support.settings import brakes, hooks_file, init, installed_command, put

SHELLS = [[path] for name in ("dash", "bash", "zsh") if (path := shutil.which(name))]
SHELLS += [[shell[0], "--posix"] for shell in SHELLS if shell[0].endswith("bash")]


def session(machine, user=False):
    return ClaudeSession(machine, command=installed_command(hooks_file(machine, user=user)))


def change_the_source(monkeypatch, text):
    sources = runtime._sources() | {"breaker/added.py": f"# {text}\n".encode()}
    monkeypatch.setattr(runtime, "_sources", lambda: sources)


def test_every_harness_passes_its_rehearsal():
    runtime.install()
    assert [self_test.failure(name) for name in NAMES] == [""] * len(NAMES)


def test_odd_characters_in_home_and_project(machine, monkeypatch):
    machine.home = machine.home.rename(machine.root / "h ö'm\"e $x `y` *")
    machine.project = machine.project.rename(machine.root / "my pröject's")
    machine.env["HOME"] = str(machine.home)
    monkeypatch.setenv("HOME", str(machine.home))
    init(unattended=True)
    claude = session(machine)
    (machine.project / "sub").mkdir()
    machine.project /= "sub"
    assert runtime.is_current()
    assert brakes(claude)


def test_no_code_comes_from_the_project_or_the_environment(machine):
    init(unattended=True)
    for name in ("breaker/__init__.py", "json.py", "re.py", "sitecustomize.py", "~/hook.sh"):
        put(machine.project / name, "open('ran', 'w')")
    machine.env |= {"PYTHONPATH": ".", "PYTHONHOME": "/gone", "XDG_DATA_HOME": "/gone", "PATH": "/gone"}
    assert brakes(session(machine))
    assert not (machine.project / "ran").exists()


@pytest.mark.parametrize("user", [False, True])
def test_a_worktree_and_a_cleaned_checkout(machine, user):
    def git(*arguments):
        identity = ["-c", "user.name=test", "-c", "user.email=test@example.com"]
        machine.run("git", *identity, *arguments).check_returncode()

    git("init")
    init(user=user, unattended=True)
    git("add", "-A")
    git("commit", "--allow-empty", "-m", "Set up")
    git("worktree", "add", machine.root / "tree")
    git("clean", "-fdx")
    assert brakes(session(machine, user))
    machine.project = machine.root / "tree"
    assert brakes(session(machine, user))


@pytest.mark.parametrize(
    "launcher",
    [
        None,
        "",
        "if then 'unclosed",
        "\0\1",
        "exit 2",
        "/gone/python x",
        f"{sys.executable} gone.py",
        "sh -c 'kill $$'",
    ],
    ids=["absent", "empty", "syntax", "binary", "exits", "no-python", "no-script", "crash"],
)
def test_a_broken_runtime_is_silent_and_blocks_nothing(machine, launcher):
    if launcher is not None:
        put(runtime.launcher(), launcher)
    for shell in SHELLS:
        done = machine.run(*shell, "-c", runtime.command("claude"), stdin="{}")
        assert (done.returncode, done.stdout, done.stderr) == (0, "", "")


def test_without_a_runtime_the_input_is_still_taken():
    with subprocess.Popen(["sh", "-c", runtime.command("claude")], stdin=subprocess.PIPE, bufsize=0) as hook:
        assert hook.stdin.write(bytes(1 << 20)) == 1 << 20
    assert hook.returncode == 0


@pytest.mark.parametrize("script", [None, "exit 1"])
def test_a_system_python_that_is_missing_or_broken_is_passed_over(machine, script):
    if script:
        put(machine.root / "python", f"#!/bin/sh\n{script}").chmod(0o700)
    assert not runtime._runs_the_hook(str(machine.root / "python"))
    assert runtime._runs_the_hook(sys.executable)


def test_the_interpreter_is_in_no_virtual_environment(machine):
    done = machine.run(runtime.interpreter(), "-c", "import sys; print(sys.prefix == sys.base_prefix)")
    assert done.stdout == "True\n"
    assert not Path(runtime.interpreter()).read_bytes().startswith(b"#!")


@pytest.mark.parametrize("pattern", ["breaker/hook.py", "__main__.py", "../hook.sh"])
def test_damage_is_found_and_mended(pattern):
    runtime.install()
    next(runtime.folder().glob(pattern)).write_text("damaged")
    assert not runtime.is_current()
    runtime.install()
    assert runtime.is_current()
    assert self_test.failure("claude") == ""


def test_an_upgrade_keeps_the_last_runtime_for_running_hooks(monkeypatch):
    folders = []
    for release in range(3):
        change_the_source(monkeypatch, release)
        assert not runtime.is_current()
        runtime.install()
        folders.append(runtime.folder())
        for folder in filter(Path.exists, folders):
            os.utime(folder, (0, 0))
    assert [folder.exists() for folder in folders] == [False, True, True]


def test_hooks_work_at_every_step_of_an_upgrade(machine, monkeypatch):
    init()
    machine.configure(budget={"turnCalls": 1}, mode="brake")
    claude, write, denied = session(machine), runtime.write, []
    claude.bash("ls")

    def write_then_ask(path, data, mode):
        write(path, data, mode)
        if path.suffix != ".py" or path.name == "hook.py":
            denied.append(claude.before(claude.entry("Bash", command="ls")).denied)

    change_the_source(monkeypatch, "new")
    monkeypatch.setattr(runtime, "write", write_then_ask)
    runtime.install()
    assert len(denied) >= 2
    assert all(denied)


def test_the_self_test_leaves_no_state(machine):
    runtime.install()
    assert self_test.failure("claude") == ""
    assert not list(machine.root.rglob(".histori"))


def test_the_settings_hold_nothing_of_this_machine(machine):
    init("all", mcp=True)
    for path in machine.project.rglob("*"):
        if path.is_file():
            assert not any(
                own in path.read_text() for own in (str(machine.root), sys.prefix, sys.base_prefix)
            )
    assert json.loads((machine.project / ".mcp.json").read_text())["mcpServers"]["breaker"]["command"] == "sh"
