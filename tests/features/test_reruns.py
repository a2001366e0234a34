"""The same prompt, ending the same way, across turns and sessions."""

import itertools

import pytest

from tests.support.claude import ClaudeSession
from tests.support.looping import RED, Clock

_numbers = itertools.count()


@pytest.fixture(autouse=True)
def clock(machine):
    machine.git("init", "-q")
    machine.configure(preset="unattended")
    return Clock()


@pytest.fixture
def launch(machine, clock, monkeypatch):
    """One lap of a shell loop. Returns the replies to its prompt and to its end."""

    def launch(result=RED, attended=False, prompt="Publish the digest.", also=lambda agent: None):
        monkeypatch.setenv("CLAUDE_CODE_SESSION_ATTENDED", str(int(attended)))
        agent = ClaudeSession(machine, f"session-{next(_numbers)}", clock=clock)
        agent.start()
        if (first := agent.prompt(prompt)).halted:
            return first
        agent.spend(output_tokens=5_000)
        also(agent)
        agent.bash("sh publish.sh", result)
        return agent.stop()

    return launch


def test_a_launch_that_keeps_failing_is_reported_the_fifth_time_and_then_stopped(launch):
    replies = [launch() for _ in range(7)]
    assert not any(replies[:4])
    assert "5 times in the same failure" in replies[4].notice
    assert "$0.50" in replies[4].notice
    assert [reply.halted for reply in replies[4:]] == [False, True, True]


@pytest.mark.parametrize("way", ["an edit", "a reset", "an hour", "warn mode", "another prompt", "a person"])
def test_what_lets_a_stopped_prompt_through(machine, clock, launch, way):
    assert [launch() for _ in range(6)][-1].halted
    options = {"another prompt": {"prompt": "Mend the feed."}, "a person": {"attended": True}}.get(way, {})
    match way:
        case "an edit":
            (machine.project / "feed.json").write_text("[]")
        case "a reset":
            assert machine.breaker("reset").returncode == 0
        case "an hour":
            clock.now += 3601
        case "warn mode":
            machine.configure(preset="unattended", mode="warn")
    assert not launch(**options).halted


def test_a_quiet_check_gets_one_notice_with_its_cost(machine, launch):
    replies = [launch("No new mail.") for _ in range(12)]
    assert [number for number, reply in enumerate(replies, 1) if reply] == [5]
    assert "$0.50" in replies[4].notice and not replies[4].halted


def test_sessions_that_move_the_work_on_are_left_alone(machine, launch):
    def edit(agent):
        (path := machine.project / f"part{next(_numbers)}.py").write_text("done")
        agent.call("Write", "File created", file_path=str(path), content="done")

    assert not any(launch(also=edit) for _ in range(10))
    assert len(list((machine.state / "sessions").glob("*.jsonl"))) == 10


def test_a_change_that_only_git_sees_is_progress(machine, launch):
    def commit(agent):
        machine.git("commit", "-q", "--allow-empty", "-m", "More")

    assert not any(launch(also=commit) for _ in range(8))
    assert len(list((machine.state / "sessions").glob("*.jsonl"))) == 8


def test_different_failures_are_no_loop(machine, launch):
    names = ["cart", "tax", "order", "stock", "login", "refund", "coupon", "search"]
    assert not any(launch(RED.replace("total", name)) for name in names)
    assert len(list((machine.state / "sessions").glob("*.jsonl"))) == 8


def test_a_stop_hook_that_restarts_a_turn_with_no_call_is_ended(machine):
    agent = ClaudeSession(machine)
    agent.prompt()
    replies = [agent.send("Stop", last_assistant_message=f"All done, take {n}.") for n in range(5)]
    assert not any(replies[:4])
    assert replies[4].halted and "5 times with no tool call" in replies[4].notice
    assert not agent.prompt("Now the changelog.").halted


def test_a_persons_repeated_prompt_always_goes_through(machine):
    agent = ClaudeSession(machine)
    for _ in range(8):
        assert not agent.prompt("Try again.").halted
        assert not agent.bash("sh publish.sh", RED).denied
        assert not agent.stop().halted
    assert [incident["action"] for incident in machine.incidents()] == ["warn"]
