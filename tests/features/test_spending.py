import json
import os

import pytest

from breaker.harnesses import spending
from breaker.model.config import Config
from breaker.model.times import format_time
from breaker.state.session import MAX_POSITIONS
from breaker.store import journal
from tests.support.claude import ClaudeSession
from tests.support.screens import START


@pytest.fixture
def agent(machine):
    return ClaudeSession(machine)


def state(agent):
    agent.stop()
    return journal.peek(journal.path_of(agent.machine.project, "claude", agent.session), Config())


def counted(agent):
    return state(agent).ledger.tokens.output


def subagent_spends(agent, name, at, **usage):
    """Both the line and its file have this time."""
    path = agent.transcript.with_suffix("") / "subagents" / f"agent-{name}.jsonl"
    path.parent.mkdir(parents=True, exist_ok=True)
    line = {"type": "assistant", "timestamp": format_time(at), "message": {"usage": usage}}
    with path.open("a") as file:
        print(json.dumps(line), file=file)
    os.utime(path, (at, at))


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


@pytest.mark.parametrize("slow", ["", "a1"])
def test_a_slow_message_counts_once_however_much_others_say_between_its_lines(agent, slow):
    agent.subagent(slow).spend("slow", output_tokens=1000)
    assert counted(agent) == 1000
    for _ in range(100):
        agent.subagent("busy").spend(output_tokens=1)
    assert counted(agent) == 1100
    agent.subagent(slow).spend("slow", output_tokens=1000)
    assert counted(agent) == 1100


def test_any_number_of_subagents_count_once_with_few_positions(agent):
    for number in range(200):
        subagent_spends(agent, f"a{number}", START + number, output_tokens=1)
        if number % 50 == 49:
            assert counted(agent) == counted(agent) == number + 1
    assert len(state(agent).positions) == MAX_POSITIONS
    subagent_spends(agent, "a0", START + 200, output_tokens=1000)
    assert counted(agent) == 1200


def test_subagents_of_earlier_turns_are_no_part_of_this_one_when_hooks_arrive_late(agent):
    prompt = {"type": "user", "timestamp": format_time(START), "message": {"content": "next"}}
    agent.transcript.write_text(json.dumps(prompt) + "\n")
    subagent_spends(agent, "new", START + 10, output_tokens=7)
    subagent_spends(agent, "old", START - 10, output_tokens=1000)
    ledger = state(agent).ledger
    assert (ledger.tokens.output, ledger.turn_tokens) == (1007, 7)
