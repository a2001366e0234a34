"""Files and processes, where the systems differ most."""

import os
from concurrent.futures import ThreadPoolExecutor

import psutil
import pytest

from breaker.errors import BreakerError
from breaker.harnesses import person
from breaker.store import files, lock
from breaker.system import processes, programs
from tests.support.programs import make_program


def test_a_file_is_replaced_while_others_read_and_replace_it(machine):
    def rewrite(_):
        files.replace(machine.root / "file", b"whole")
        return files.read(machine.root / "file")

    with ThreadPoolExecutor(4) as pool:
        assert set(pool.map(rewrite, range(40))) == {b"whole"}


def test_no_appended_line_is_lost(machine):
    def add(number):
        with files.open_log(machine.root / "log") as log:
            files.append(log, b"%d\n" % number)

    with ThreadPoolExecutor(4) as pool:
        list(pool.map(add, range(60)))
    assert sorted(map(int, (machine.root / "log").read_bytes().split())) == list(range(60))


def test_a_lock_keeps_out_a_second_holder_and_leaves_the_file_readable(machine):
    (path := machine.root / "file").write_bytes(b"state")
    with files.open_file(path, os.O_RDWR) as first, files.open_file(path, os.O_RDWR) as second:
        assert (lock.acquire(first), lock.acquire(second, patience=0)) == (True, False)
        assert (first.read(), second.read()) == (b"state", b"state")


def test_a_process_knows_its_parent():
    assert processes.parent_of(os.getpid()) == psutil.Process().ppid()


def test_an_agent_is_known_by_its_own_variables_where_no_ancestor_can_be_read(machine, monkeypatch):
    monkeypatch.setattr(processes, "ancestors", list)
    assert person.is_person()
    monkeypatch.setenv("CLAUDE_CODE_SESSION_ID", "busy")
    with pytest.raises(BreakerError, match="Only a person"):
        person.require(machine.project, "pause")


def test_no_program_comes_from_the_project(machine, monkeypatch):
    make_program(machine.project, "planted", "")
    monkeypatch.setenv("PATH", f".{os.pathsep}")
    assert programs.find("planted") is None
    monkeypatch.setenv("PATH", str(machine.project))
    assert programs.find("planted")


@pytest.mark.parametrize(
    "line",
    [
        r'endLocal & goto #_undefined_# 2>NUL || title %COMSPEC% & "%_prog%"  "%dp0%\lib\cli.js" %*',
        r'  "%~dp0\node.exe"  "%~dp0\lib\cli.js" %*',
    ],
    ids=["npm", "pnpm"],
)
def test_the_script_behind_a_batch_file_is_started_with_node(machine, monkeypatch, line):
    monkeypatch.setattr(programs, "WINDOWS", True)
    for name in ("agent.cmd", "node.exe"):
        (machine.root / name).write_text(f"@ECHO off\n{line}\n")
        (machine.root / name).chmod(0o700)
    node, script = str(machine.root / "node.exe"), str(machine.root / r"lib\cli.js")
    assert programs.startable([str(machine.root / "agent.cmd"), "a & b"]) == [node, script, "a & b"]


def test_another_batch_file_is_given_nothing_that_cmd_would_run(machine, monkeypatch):
    monkeypatch.setattr(programs, "WINDOWS", True)
    (batch := machine.root / "night.cmd").write_text("@agent %*\n")
    batch.chmod(0o700)
    assert programs.startable([str(batch), "two words"]) == [str(batch), "two words"]
    with pytest.raises(OSError, match="batch file cannot be given"):
        programs.startable([str(batch), "a&b"])
