import pytest

from breaker.features.heartbeat import Beat
from breaker.model.records import decode_all
from breaker.run.monitor import FIRST_HOOK_SECONDS, GRACE_SECONDS, NO_HOOKS, PARENT_GRACE_SECONDS, Monitor
from tests.support.claude import ClaudeSession


def beat(session="one", **fields):
    return Beat(harness="claude", session=session, **fields)


def ends_after(monitor, seconds):
    monitor.pass_time(seconds)
    return monitor.must_end


@pytest.mark.parametrize(("agent", "grace"), [("", GRACE_SECONDS), ("a1", PARENT_GRACE_SECONDS)])
def test_a_halted_agent_has_a_while_to_end_by_itself(agent, grace):
    monitor = Monitor(print, None, None)
    monitor.hear(beat(halt="why", agent=agent))
    assert not ends_after(monitor, grace - 1)
    assert ends_after(monitor, 1)


def test_one_that_goes_on_is_ended_at_once():
    monitor = Monitor(print, None, None)
    monitor.hear(beat(halt="why"))
    monitor.hear(beat(halt="still"))
    assert (monitor.must_end, monitor.reason) == (True, "why")


def test_without_hooks_it_warns_once_and_ends_nothing():
    warnings = []
    monitor = Monitor(warnings.append, None, 10)
    assert not any(ends_after(monitor, FIRST_HOOK_SECONDS) for _ in range(3))
    assert warnings == [NO_HOOKS]


def test_a_growing_transcript_is_no_silence(tmp_path):
    monitor, transcript = Monitor(print, None, 60), tmp_path / "transcript"
    monitor.hear(beat(transcripts=[str(transcript)]))
    assert not ends_after(monitor, 59)
    transcript.write_text("a line\n")
    assert not ends_after(monitor, 59)
    assert not ends_after(monitor, 59)
    assert ends_after(monitor, 1)


@pytest.mark.parametrize(
    ("last_step", "stalls"),
    [
        (lambda agent: agent.bash("ls"), True),
        (
            lambda agent: agent.before(agent.entry("Edit", file_path="a", old_string="a", new_string="b")),
            True,
        ),
        (lambda agent: agent.subagent("a1").stop(), True),
        (lambda agent: agent.before(agent.entry("Bash", command="make")), False),
        (lambda agent: agent.stop(), False),
    ],
    ids=["result", "edit with no result", "subagent ended", "tool running", "turn over"],
)
def test_silence_counts_only_while_the_model_is_awaited(machine, monkeypatch, last_step, stalls):
    monkeypatch.setenv("BREAKER_RUN_LOG", str(log := machine.root / "beats"))
    (agent := ClaudeSession(machine)).prompt()
    last_step(agent)
    monitor = Monitor(print, None, 60)
    for line in log.read_bytes().splitlines():
        monitor.hear(next(decode_all([line], Beat)))
    assert ends_after(monitor, 60) == stalls


def test_the_budget_holds_across_a_runs_sessions():
    monitor = Monitor(print, 5, None)
    # The second session starts with the first one's spending, as after an automatic /clear.
    for session, usd in ("one", 0), ("one", 3), ("two", 3), ("two", 4.9):
        monitor.hear(beat(session, usd=usd, running=1))
    assert not monitor.must_end
    monitor.hear(beat("two", usd=5, running=1))
    assert monitor.must_end
    assert "2 sessions have used about $5.00 of $5.00" in monitor.reason


def test_a_budget_that_cannot_be_counted_is_said_once():
    warnings = []
    monitor = Monitor(warnings.append, 5, None)
    for _ in range(2):
        monitor.hear(beat(unpriced=["our-model"]))
    assert ["our-model" in warning for warning in warnings] == [True]
