import pytest

from breaker.features.heartbeat import Beat, Moment
from breaker.model.incidents import Scope
from breaker.model.records import decode_all
from breaker.run.monitor import GRACE_SECONDS, PARENT_GRACE_SECONDS, TRANSCRIPT_SECONDS, Monitor
from breaker.run.outcome import Limits, Outcome
from tests.support.claude import ClaudeSession

HARNESS, SCRIPT = 20, 10


def beat(session="one", **fields):
    return Beat(harness="claude", session=session, **fields)


def halted(**fields):
    """Each hook has a process and a shell of its own."""
    monitor = Monitor(Limits(), print)
    monitor.hear(beat(ancestry=[32, 31, HARNESS, SCRIPT]))
    monitor.hear(beat(ancestry=[42, 41, HARNESS, SCRIPT], halt="why", **fields))
    return monitor


def due_after(monitor, seconds):
    monitor.pass_time(seconds)
    return monitor.take_due(lambda pid: True)


def outcome_after(monitor, seconds):
    due_after(monitor, seconds)
    return monitor.stop and monitor.stop.outcome


@pytest.mark.parametrize(("agent", "grace"), [("", GRACE_SECONDS), ("a1", PARENT_GRACE_SECONDS)])
def test_a_halted_session_has_a_while_to_end_by_itself(agent, grace):
    monitor = halted(agent=agent)
    assert due_after(monitor, grace - 1) == []
    assert (due_after(monitor, 1), monitor.stop) == ([(HARNESS, "one")], None)


@pytest.mark.parametrize(
    ("moments", "at_once"),
    [
        ([Moment.CALL], True),
        ([Moment.TURN_END, Moment.TURN_END], True),
        ([Moment.OTHER, Moment.TURN_END, Moment.SESSION_END], False),
    ],
    ids=["another call", "another turn", "winding down"],
)
def test_one_that_goes_on_is_ended_at_once(moments, at_once):
    monitor = halted()
    for moment in moments:
        monitor.hear(beat(ancestry=[HARNESS, SCRIPT], halt="still", moment=moment))
    assert (bool(due_after(monitor, 0)), monitor.halted) == (at_once, {"one": "why"})


def test_a_halt_does_not_pass_to_the_process_that_resumes_the_session():
    monitor = halted()
    for hook in 61, 62:
        monitor.hear(beat(ancestry=[hook, 50, SCRIPT]))
    assert due_after(monitor, GRACE_SECONDS) == [(HARNESS, "one")]


def test_the_runs_cap_stops_everything_as_soon_as_the_halted_agent_is_gone():
    monitor = halted(scope=Scope.RUN)
    assert outcome_after(monitor, 1) is None
    monitor.take_due(lambda pid: False)
    assert monitor.stop.outcome == Outcome.BUDGET


def test_a_halted_session_whose_process_is_unknown_stops_the_run():
    monitor = Monitor(Limits(), print)
    monitor.hear(beat(halt="why"))
    assert outcome_after(monitor, GRACE_SECONDS) == Outcome.HALTED


def test_a_session_that_was_ended_is_no_stall():
    monitor = Monitor(Limits(stall_seconds=60), print)
    for halt in "", "why":
        monitor.hear(beat(ancestry=[HARNESS], halt=halt))
    assert due_after(monitor, GRACE_SECONDS)
    assert outcome_after(monitor, 600) is None


def test_a_growing_transcript_is_no_silence(tmp_path):
    monitor, transcript = Monitor(Limits(stall_seconds=60), print), tmp_path / "transcript"
    monitor.hear(beat(transcripts={"": str(transcript)}))
    assert not outcome_after(monitor, 59)
    transcript.write_text("a line\n")
    assert not outcome_after(monitor, 59)
    assert not outcome_after(monitor, 59)
    assert outcome_after(monitor, 1) == Outcome.STALLED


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
    monitor = Monitor(Limits(stall_seconds=60), print)
    for heard in decode_all(log.read_bytes().splitlines(), Beat):
        monitor.hear(heard)
    assert monitor.sessions
    assert bool(outcome_after(monitor, 60)) == stalls


@pytest.mark.parametrize(
    ("max_usd", "written", "outcome"), [(5, False, Outcome.UNPROTECTED), (5, True, None), (None, False, None)]
)
def test_a_cap_needs_a_transcript_once_the_model_has_replied(tmp_path, max_usd, written, outcome):
    monitor, transcript = Monitor(Limits(max_usd=max_usd), print), tmp_path / "transcript"
    monitor.hear(beat(transcripts={"": str(transcript)}))
    assert not outcome_after(monitor, 600)
    monitor.hear(beat(transcripts={"": str(transcript)}, moment=Moment.CALL))
    assert not outcome_after(monitor, TRANSCRIPT_SECONDS - 1)
    if written:
        transcript.write_text("a line\n")
    assert outcome_after(monitor, 1) == outcome


@pytest.mark.parametrize(
    ("fields", "words"), [({"unpriced": ["our-model"]}, "our-model"), ({"paused": True}, "breaker resume")]
)
def test_what_weakens_the_limits_is_said_once(fields, words):
    told = []
    monitor = Monitor(Limits(max_usd=5), told.append)
    for _ in range(2):
        monitor.hear(beat(**fields))
    assert [words in line for line in told] == [True]
