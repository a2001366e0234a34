"""Files that the first release wrote. Every later one must read them, so never write them again."""

import json
import shutil
from pathlib import Path

import pytest

from breaker.model.config import Config
from breaker.session import reset
from breaker.store import curves, journal, logs, pause, summaries
from breaker.store.stamp import stamp
from tests.support.claude import ClaudeSession

STORED = Path(__file__).parent / "format1"


@pytest.fixture
def project(machine):
    shutil.copytree(STORED / "user", machine.home / ".histori")
    shutil.copytree(STORED / "project", machine.state)
    for path in machine.state.rglob("*.json"):  # a stamp is valid in one folder only
        path.write_text(path.read_text().replace(stamp("/home/user/project"), stamp(machine.project)))
    return machine.project


@pytest.mark.posix("the files were stamped for a POSIX path")
def test_a_session_goes_on_from_its_journal_with_its_goal(project, machine):
    path = journal.path_of(project, "claude", "one")
    assert len(list(journal.read(path))) == len(Path(path).read_text().splitlines())
    session = journal.peek(path, Config())
    assert (session.calls, session.ledger.tokens.input, session.ledger.tokens.output) == (9, 1000, 500)
    agent = ClaudeSession(machine, "one")
    assert "at call 8 (D2" in agent.bash("ls").reason
    assert "Make the importer accept CSV files." in agent.start("compact").context


def test_incidents(project, machine):
    assert [incident["action"] for incident in logs.incidents(project)] == ["halt", "deny", "deny"]
    assert "`make` failed the same way 3 times" in " ".join(machine.breaker("log").stdout.split())


def test_summaries(project, machine):
    shutil.rmtree(machine.state / "sessions")
    (summary,) = summaries.kept(project)
    assert (summary.halted, summary.incidents, summary.total.tokens.total) == (True, {"D2": 1}, 51_500)
    assert json.loads(machine.breaker("sessions", "--json").stdout)["calls"] == 9


def test_a_later_reset_does_not_lengthen_the_session(project):
    path = journal.path_of(project, "claude", "one")
    ended = summaries.of_journal(path, {}).ended
    reset(project, "claude", "one", ended + 86400)
    assert summaries.of_journal(path, {}).ended == ended


@pytest.mark.posix("the files were stamped for a POSIX path")
def test_curves_and_pauses(project):
    assert curves.load()["claude-opus-5-6 200k"].buckets["5"][0] == 4
    assert pause.active(project, 0) == {"two": None}
