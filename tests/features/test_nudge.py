import re

import pytest

from breaker.detect import fatigue
from breaker.model.config import Config
from breaker.state.fatigue import Curve, Signal
from breaker.store import curves, journal
from tests.support.claude import ClaudeSession
from tests.support.tired import failing, healthy, named_path, nudges


def at_context(machine, tokens, session="one", model="claude-sonnet-4-6"):
    agent = ClaudeSession(machine, session, model=model)
    agent.spend(cache_read_input_tokens=tokens)
    return agent


def reading(agent):
    path = journal.path_of(agent.machine.project, "claude", agent.session)
    return fatigue.reading(journal.peek(path, Config()), Config())


def test_a_nudge_gives_the_evidence_and_the_file_and_is_no_incident(machine, snapshot):
    (nudge,) = nudges(failing(at_context(machine, 120_000), 10))
    assert named_path(nudge.context).parent.is_dir()
    assert re.sub(r"at /\S+", "at PATH", str(nudge)) == snapshot
    assert machine.incidents() == []


def test_size_alone_never_nudges(machine):
    assert not any(healthy(at_context(machine, 900_000), 40))


@pytest.mark.parametrize(
    ("tokens", "calls", "nudged"),
    [(39_999, 20, False), (40_000, 10, True), (40_000, 9, False), (60_000, 3, False), (60_001, 3, True)],
)
def test_the_floors(machine, monkeypatch, tokens, calls, nudged):
    monkeypatch.setenv("BREAKER_KNEE_TOKENS", "30000")
    assert bool(nudges(failing(at_context(machine, tokens), calls))) == nudged


def test_at_most_three_nudges_25_calls_apart(machine):
    replies = failing(at_context(machine, 150_000), 100)
    assert [number for number, reply in enumerate(replies, 1) if nudges([reply])] == [10, 35, 60]


def test_observe_only_records(machine):
    machine.configure(fatigue={"mode": "observe"})
    agent = at_context(machine, 150_000)
    assert not any(failing(agent, 12))
    assert reading(agent).score == 1 and '"Nudged"' in machine.stored_text()


def test_auto_says_so_where_it_cannot_clear(machine):
    machine.configure(fatigue={"mode": "auto"})
    assert "acts as suggest" in nudges(failing(at_context(machine, 150_000), 10))[0].notice


def test_each_signal_is_seen(machine):
    agent = at_context(machine, 1000)
    for _ in range(2):
        agent.call("Read", "1\tx = 1", file_path="/a.py")
    agent.call("Edit", "updated", file_path="/a.py", old_string="1", new_string="2")
    agent.call("Edit", "updated", file_path="/a.py", old_string="2", new_string="1")
    agent.bash("pytest | tail", "FAILED test_a.py::test_x\n1 failed")
    agent.bash("./deploy", "Exit code 1\nno")
    assert list(reading(agent).signals) == list(Signal)


def test_a_subagents_trouble_and_a_compacted_context_do_not_count(machine):
    agent = at_context(machine, 150_000)
    assert not nudges(failing(agent.subagent("a1"), 15) + failing(agent, 9))
    agent.start("compact")
    assert (reading(agent).context, reading(agent).signals) == (0, {})


def test_the_knee_follows_the_model_and_its_window(machine):
    agent = at_context(machine, 1000)
    knees = []
    for model, window in (
        ("claude-sonnet-4-6", 200_000),
        ("claude-opus-4-6", 200_000),
        ("claude-opus-5", 10**6),
    ):
        agent.send("Stop", model=model, context_window={"context_window_size": window})
        knees.append(reading(agent).knee)
    assert knees == [100_000, 120_000, 268_000]


def test_counts_are_added_once_and_hold_nothing_else(machine):
    agent = at_context(machine, 55_000)
    for _ in range(2):
        healthy(agent, 3), failing(agent, 1), agent.stop(), agent.stop()
    assert (machine.home / ".histori" / "curves.jsonl").read_text() == (
        '{"@":"Curve","model":"claude-sonnet-4-6","window":"200k","sessions":1,"buckets":{"5":[8,2]}}\n'
    )


def test_a_learned_knee_is_used(machine):
    buckets = {str(bucket): [100, 40 if bucket >= 5 else 4] for bucket in range(2, 12)}
    for _ in range(5):
        curves.add([Curve(model="claude-sonnet-4-6", window="200k", sessions=1, buckets=buckets)])
    agent = at_context(machine, 45_000)
    assert nudges(failing(agent, 10))
    assert (reading(agent).knee, reading(agent).knee_source) == (50_000, "learned")
