"""A person's first day, as real processes on whichever system this is."""

import contextlib
import json
import os
import subprocess
import sys

import psutil

from breaker.harnesses.command import STAND_IN
from breaker.run.family import is_alive
from breaker.system import WINDOWS
from tests.support.agent import agent, breaker_run
from tests.support.claude import ClaudeSession
from tests.support.programs import make_program
from tests.support.screens import Screens, loop
from tests.support.settings import hooks_file, installed_command, put, tree

ODD = 'say "a & b" | %PATH% ^\n中文'


def installed_by_npm(machine, source):
    """A `claude` on the PATH, which on Windows is a batch file. Returns the environment that has it."""
    (folder := machine.root / "npm").mkdir()
    make_program(folder / "lib" if WINDOWS else folder, "claude", source)
    if WINDOWS:
        put(folder / "claude.cmd", '@ECHO off\r\nSET dp0=%~dp0\r\n"%dp0%\\lib\\claude.exe"   %*\r\n')
    return {"PATH": f"{folder}{os.pathsep}{machine.env['PATH']}"}


def test_init_the_hook_the_stand_in_doctor_and_uninstall(machine, monkeypatch, capsys):
    cli = Screens(machine, monkeypatch, capsys)
    assert "denied a made-up loop" in cli.flat("init", "--unattended")
    loop(ClaudeSession(machine), 3, "make 中文")
    session = ClaudeSession(machine, command=installed_command(hooks_file(machine)))
    assert session.before(session.entry("Bash", command="make 中文")).denied
    assert "make 中文" in machine.run(f"{machine.home / STAND_IN}{'.cmd' * WINDOWS}", "log").stdout
    assert "No problems found" in cli("doctor")
    cli("uninstall")
    assert tree(machine.project) == {}


def test_every_view_shows_a_halted_session(machine, monkeypatch, capsys):
    machine.configure(preset="unattended")
    cli = Screens(machine, monkeypatch, capsys)
    loop(cli.session(), command="make 中文")
    for view in "log", "sessions 3f2a9c1e", "handoff latest":
        assert "make 中文" in cli.flat(*view.split()), view
    for view in "", "status", "watch --once", "sessions":
        assert "3f2a9c1e" in cli(*view.split()), view
    cli("report", "--html", "page.html")
    assert "</html>" in (machine.project / "page.html").read_text()
    piped = subprocess.check_output([sys.executable, "-m", "breaker", "log"], stdin=subprocess.DEVNULL)
    assert "中文".encode() in piped


def test_run_gives_the_agent_its_hooks_and_its_arguments_whole(machine):
    env = installed_by_npm(machine, f"{agent('')[-1]}\nimport json; print(json.dumps(sys.argv[1:]))")
    done = machine.breaker("run", "--", "claude", "-p", ODD, env=env)
    assert done.returncode == 0, done.stderr
    settings, *own = json.loads(done.stdout)
    assert (settings.startswith("--settings="), own) == (True, ["-p", ODD])


def test_an_agent_that_a_script_starts_gets_the_hooks_too(machine):
    env = installed_by_npm(machine, f"{agent('')[-1]}\nprint(sys.argv[1]); sys.exit(7)")
    script = "import subprocess, sys; sys.exit(subprocess.call('claude -p go', shell=True))"
    done = machine.breaker("run", "--", sys.executable, "-c", script, env=env)
    assert (done.returncode, done.stdout[:11]) == (7, "--settings="), done.stderr


def test_a_halt_ends_the_whole_tree_but_not_its_notice(machine):
    sleeper = make_program(machine.root, "sleeper", "import time; time.sleep(200)")
    machine.configure_user(notify={"command": f'"{sleeper}"'})
    source = f"""
import psutil
start = "import subprocess as s; print(s.Popen([{sleeper.as_posix()!r}], stdout=-3, stderr=-3).pid)"
print(int(subprocess.check_output([sys.executable, "-c", start])), os.getpid())
while not session.bash("npm test", "Exit code 1").halted:
    pass
print(*(each.pid for each in psutil.Process().children() if "BREAKER_NOTICE" in each.environ()))
time.sleep(200)
"""
    done = machine.run(*breaker_run(source))
    orphan, itself, notice = map(int, done.stdout.split())
    try:
        assert (done.returncode, is_alive(orphan), is_alive(itself)) == (3, False, False)
        assert is_alive(notice)
    finally:
        for process in [*psutil.Process(notice).children(recursive=True), psutil.Process(notice)]:
            with contextlib.suppress(psutil.NoSuchProcess):
                process.kill()


def test_until_runs_its_check_in_the_systems_shell(machine):
    source = "if ROUND == 2: os.mkdir('built')\nelse: pathlib.Path('begun').write_text('x')"
    check = make_program(machine.root, "check", "import os, sys; sys.exit(not os.path.isdir(sys.argv[1]))")
    done = machine.run(*breaker_run(source, "--until", f'"{check}" built', session=None))
    assert done.returncode == 0, done.stderr
    assert sorted(os.listdir(machine.root / "rounds")) == ["1", "2"]
