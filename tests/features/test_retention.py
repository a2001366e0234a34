import json
import os
import time

import pytest

from breaker.features import retention
from breaker.store import checkpoints, journal, lock
from tests.support.claude import ClaudeSession
from tests.support.screens import loop


def worked(machine, name, days_ago):
    agent = ClaudeSession(machine, name)
    agent.prompt("Make the importer accept CSV files.")
    agent.spend(input_tokens=1_000_000)
    loop(agent)
    path = journal.path_of(machine.project, "claude", name)
    os.utime(path, (time.time() - days_ago * 86400,) * 2)
    return path


def rows(machine):
    return {
        row["session"]: row
        for row in map(json.loads, machine.breaker("sessions", "--json").stdout.splitlines())
    }


@pytest.fixture(autouse=True)
def patient(monkeypatch):
    monkeypatch.setattr(retention, "PATIENCE_SECONDS", 60)


def test_an_old_journal_goes_and_all_that_is_listed_of_it_stays(machine):
    machine.configure(preset="unattended")
    old, recent = worked(machine, "old", 31), worked(machine, "recent", 29)
    before, incidents = rows(machine), machine.incidents()
    ClaudeSession(machine, "new").start()
    assert [
        os.path.exists(path) for path in (old, checkpoints.path_of(machine.project, "claude.old"), recent)
    ] == [
        False,
        False,
        True,
    ]
    assert (rows(machine), machine.incidents()) == (before, incidents)
    assert (before["old"]["usd"], before["old"]["halted"]) == (4, True)
    assert "importer" not in (machine.state / "summaries.jsonl").read_text()
    assert "pruned" in machine.breaker("sessions", "old").stdout


def test_it_runs_once_a_day_and_never_in_a_tool_call(machine):
    machine.configure(retentionDays=2)
    agent = ClaudeSession(machine, "new")
    agent.start()
    old = worked(machine, "old", 3)
    agent.start("resume")
    os.utime(machine.state / retention.MARK, (time.time() - 86401,) * 2)
    agent.bash("ls")
    assert os.path.exists(old)
    agent.send("SessionEnd", reason="other")
    assert not os.path.exists(old)


def test_a_backlog_is_shared_out_over_sessions(machine, monkeypatch):
    monkeypatch.setattr(retention, "PATIENCE_SECONDS", -1)
    paths = [worked(machine, name, 40) for name in "ab"]
    for left in 1, 0:
        ClaudeSession(machine, f"new{left}").start()
        assert sum(map(os.path.exists, paths)) == left


def test_a_journal_in_use_or_from_a_newer_breaker_is_kept(machine):
    used, newer = worked(machine, "used", 40), machine.state / "sessions" / "claude.newer.jsonl"
    newer.write_text('{"@": "Opened", "session": "newer", "harness": "claude", "format": 999}\n')
    os.utime(newer, (0, 0))
    with checkpoints.open_file(checkpoints.path_of(machine.project, "claude.used")) as file:
        assert lock.acquire(file)
        ClaudeSession(machine, "new").start()
    assert os.path.exists(used)
    assert newer.exists()


def test_a_session_resumed_after_pruning_counts_its_tokens_once(machine):
    worked(machine, "old", 31)
    ClaudeSession(machine, "new").start()
    agent = ClaudeSession(machine, "old")
    agent.start("resume")
    agent.spend(input_tokens=5)
    agent.bash("ls")
    row = rows(machine)["old"]
    assert (row["tokens"]["input"], row["calls"]) == (1_000_005, 7)
