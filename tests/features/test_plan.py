"""The use of a subscription, as the plugin reports it for Claude Code."""

import re
from pathlib import Path

import pytest

from breaker.model.times import format_time
from tests.support.claude import ClaudeSession
from tests.support.looping import Clock

HANDOFF = "## Goal\nShip.\n## Status\nHalf done.\n## Next steps\nThe rest.\n"


@pytest.fixture
def agent(machine):
    machine.configure(preset="unattended", budget={"planPct": 80})
    agent = ClaudeSession(machine, clock=Clock())
    agent.prompt()
    return agent


def report(agent, five_hour=10, week=10):
    resets = format_time(agent.clock() + 7200)
    limits = [
        {"kind": "five_hour", "percentUsed": five_hour, "resetsAt": resets},
        {"kind": "seven_day", "percentUsed": week, "resetsAt": resets},
    ]
    agent.send("PlanUse", limits=limits)


def test_with_no_limit_the_person_is_told_once_at_90_percent(machine, agent):
    machine.configure(preset="unattended")
    report(agent, week=89)
    assert not agent.bash("echo 1", "1")
    report(agent, week=91)
    reply = agent.bash("echo 2", "2")
    assert "91% of the plan's weekly allowance is used. It starts again in 2 hours" in reply.notice
    assert not (reply.denied or reply.context)
    report(agent, week=99)
    assert not agent.bash("echo 3", "3")


def test_at_the_limit_the_agent_hands_off_and_stops(machine, agent):
    report(agent, five_hour=81)
    denial = agent.bash("echo 1", "1")
    assert denial.denied and not denial.halted
    path = Path(re.search(r"file at (\S+\.md)", denial.reason)[1])
    entry = agent.entry("Write", file_path=str(path), content=HANDOFF)
    assert not agent.before(entry).denied
    path.parent.mkdir(exist_ok=True)
    path.write_text(HANDOFF)
    agent.after((entry, "File created"))
    assert agent.bash("echo 2", "2").halted
    assert [each.read_text() for each in path.parent.glob("*.md")] == [HANDOFF]


def test_an_agent_that_writes_no_handoff_gets_one_written(machine, agent):
    report(agent, five_hour=81)
    agent.bash("echo 1", "1")
    assert agent.bash("echo 2", "2").halted
    assert len(list((machine.state / "handoffs").glob("*.md"))) == 1


def test_other_sessions_share_the_reading_until_the_window_starts_again(machine, agent):
    report(agent, five_hour=81)
    other = ClaudeSession(machine, "other", clock=agent.clock)
    assert other.bash("echo 1", "1").denied
    agent.clock.now += 7201
    assert not other.bash("echo 2", "2")
