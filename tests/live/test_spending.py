import os

import pytest

from breaker.core.config import Config
from breaker.live import spending
from breaker.store import journal
from tests.support.claude import ClaudeSession


@pytest.fixture
def agent(machine):
    return ClaudeSession(machine)


def counted(agent):
    agent.stop()
    path = journal.path_of(str(agent.machine.project), "claude", agent.session)
    return journal.peek(path, Config()).ledger.output


def test_a_line_counts_once_it_is_whole(agent):
    agent.spend(output_tokens=7)
    whole = agent.transcript.read_bytes()
    agent.transcript.write_bytes(whole[:50])
    assert counted(agent) == 0
    agent.transcript.write_bytes(whole)
    assert counted(agent) == 7


def test_broken_and_overlong_lines_are_skipped(agent, monkeypatch):
    monkeypatch.setattr(spending, "MAX_LINE_BYTES", 1000)
    odd = [b'{"usage"', b'["usage"]', b'{"type":"assistant","message":"usage"}', b'"usage"\xff' * 500]
    agent.transcript.write_bytes(b"\n".join(odd) + b"\n")
    agent.spend(output_tokens=7)
    assert counted(agent) == 7


@pytest.mark.parametrize("damage", ["truncated", "replaced", "deleted"])
def test_a_damaged_transcript_is_not_counted_twice(agent, damage):
    for _ in range(40):
        agent.spend(output_tokens=1)
    assert counted(agent) == 40
    lines = agent.transcript.read_bytes().splitlines(keepends=True)
    agent.transcript.unlink()
    if damage != "deleted":
        agent.transcript.write_bytes(b"".join(lines[:5] if damage == "truncated" else [b"{}\n", *lines]))
    assert counted(agent) == 40
    agent.spend(output_tokens=100)
    assert counted(agent) == 140


def test_a_fork_does_not_inherit_its_parents_spending(agent):
    agent.spend(output_tokens=1000)
    agent.start("fork")
    assert counted(agent) == 0
    agent.spend(output_tokens=7)
    assert counted(agent) == 7


def test_a_transcript_that_is_a_pipe_is_not_waited_for(agent):
    os.mkfifo(agent.transcript)
    assert counted(agent) == 0
