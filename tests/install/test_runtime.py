import json
import shutil
import subprocess
import sys
import time
from pathlib import Path

import pytest

from breaker import __version__
from breaker.harnesses import NAMES, presence
from breaker.install import runtime, self_test
from tests.support.claude import ClaudeSession
from tests.support.outside import REPO
from tests.support.settings import brakes, hooks_file, init, installed_command, put

SHELLS = [[path] for name in ("dash", "bash", "zsh") if (path := shutil.which(name))]
SHELLS += [[shell[0], "--posix"] for shell in SHELLS if shell[0].endswith("bash")]


def session(machine, user=False):
    return ClaudeSession(machine, command=installed_command(hooks_file(machine, user=user)))


def release(machine, version):
    """Another release of breaker. Returns the environment in which `python -m breaker` is that one."""
    package = machine.root / version / "breaker"
    shutil.copytree(REPO / "src" / "breaker", package, ignore=shutil.ignore_patterns("__pycache__"))
    start = package / "__init__.py"
    start.write_text(start.read_text().replace(__version__, version))
    return {"PYTHONPATH": str(package.parent)}


def use_python(machine, script):
    """Have the hooks run on a stand-in for Python, on a machine whose PATH has no other."""
    python = put(machine.root / "python", f"#!/bin/sh\n{script}\n")
    python.chmod(0o700)
    put(machine.home / presence.PYTHON_FILE, f"{python}\n")
    (tools := machine.root / "tools").mkdir()
    for name in ("cat", "date", "mkdir", "mv", "rm", "sh"):
        (tools / name).symlink_to(shutil.which(name))
    machine.env["PATH"] = str(tools)
    return python


def test_every_harness_passes_its_self_test():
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


def test_init_keeps_an_interpreter_that_works(machine):
    init()
    python = use_python(machine, f'exec {sys.executable} "$@"')
    init(unattended=True)
    assert presence.runtime().python == str(python)
    assert brakes(session(machine))
    put(python, "#!/bin/sh\nexit 1")
    init()
    assert presence.runtime().python != str(python)
    assert brakes(session(machine))


@pytest.mark.parametrize("shell", SHELLS, ids=" ".join)
def test_a_lost_interpreter_is_replaced_from_the_path(machine, shell):
    init(unattended=True)
    use_python(machine, "").unlink()
    (machine.root / "tools" / "python3").symlink_to(sys.executable)
    machine.env["PATH"] = f"/gone:{machine.env['PATH']}"
    assert brakes(ClaudeSession(machine, command=[*shell, "-c", runtime.command("claude")]))
    assert runtime.is_current()


@pytest.mark.parametrize("gone", [False, True], ids=["broken", "gone"])
def test_with_no_other_interpreter_the_person_is_told_once(machine, gone):
    init(unattended=True)
    python, claude = use_python(machine, "exit 1"), session(machine)
    if gone:
        python.unlink()
    notices = [claude.start().notice, claude.prompt().notice, claude.prompt().notice]
    assert ["breaker is off" in notice for notice in notices if notice] == [True]
    assert "NOT PROTECTED. The hooks do nothing, as they found no" in machine.breaker("status").stdout


def test_one_failure_does_not_cost_a_good_interpreter(machine):
    init(unattended=True)
    use_python(machine, f'mkdir {machine.root}/once && exit 1; exec {sys.executable} "$@"')
    claude = session(machine)
    claude.start()
    assert (machine.root / "once").exists()
    assert brakes(claude)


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


def test_an_older_release_keeps_the_newer_runtime_and_says_so(machine):
    machine.breaker("init", env=release(machine, "10.0.0")).check_returncode()
    newer = presence.runtime()
    done = machine.breaker("init", "--unattended")
    assert (done.returncode, presence.runtime()) == (0, newer)
    assert "The hooks stay on breaker 10.0.0" in done.stdout
    assert brakes(session(machine))
    assert machine.breaker("doctor").returncode == 0


def test_an_upgrade_keeps_the_last_runtime_for_running_hooks(machine):
    folders = []
    for version in ("0.0.1", "0.0.2"):
        machine.breaker("init", env=release(machine, version)).check_returncode()
        folders.append(presence.runtime().code)
    assert not runtime.is_current()
    runtime.install(now=time.time() + 2 * 3600)
    assert runtime.is_current()
    assert [folder.exists() for folder in folders] == [False, True]


def test_hooks_work_after_an_upgrade_that_failed_midway(machine):
    machine.breaker("init", "--unattended", env=release(machine, "0.0.1")).check_returncode()
    put(runtime.folder() / "breaker" / "store", "in the way")
    assert machine.breaker("init").returncode == 1
    assert brakes(session(machine))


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
