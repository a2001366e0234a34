"""The cap on all of a user's sessions in 24 hours."""

import json
import subprocess

import pytest

from breaker.store import calm, roster
from tests.support.claude import HOOK, ClaudeSession
from tests.support.looping import Clock

HOUR = 3600


@pytest.fixture
def clock(machine):
    machine.configure_user(preset="unattended", budget={"dayUsd": 5})
    return Clock()


def work(machine, clock, name, usd):
    agent = ClaudeSession(machine, name, clock=clock)
    agent.prompt(f"Do part {name}.")
    agent.spend(output_tokens=round(usd * 50_000))
    return agent, agent.bash(f"echo {name}", name)


def test_a_new_session_is_stopped_before_its_first_request(machine, clock):
    assert not work(machine, clock, "a", 3)[1]
    clock.now += 2 * HOUR
    assert work(machine, clock, "b", 2.5)[1].halted
    reply = ClaudeSession(machine, "c", clock=clock).prompt()
    assert reply.halted
    assert "$5.50 in the last 24 hours, of a budget of $5.00. It frees up in 22 hours" in reply.notice
    assert "breaker config set --user budget.dayUsd" in reply.notice


def test_it_covers_every_project(machine, clock):
    work(machine, clock, "a", 6)
    machine.project = machine.root / "other"
    (machine.project / ".git").mkdir(parents=True)
    assert ClaudeSession(machine, "b", clock=clock).prompt().halted
    assert (machine.project / ".histori/incidents.jsonl").exists()


def test_the_advisory_comes_once(machine, clock):
    agent, reply = work(machine, clock, "a", 3.6)
    assert "$3.60 in the last 24 hours" in reply.notice and not reply.halted
    assert not agent.bash("echo more", "more")


@pytest.mark.parametrize("way", ["a day passes", "the cap is raised"])
def test_a_halted_session_goes_on_once_there_is_room(machine, clock, way):
    agent, _ = work(machine, clock, "a", 6)
    assert agent.prompt("Go on.").halted
    if way == "a day passes":
        clock.now += 24 * HOUR + 1
    else:
        assert machine.breaker("config", "set", "--user", "budget.dayUsd", "50").returncode == 0
    assert not agent.prompt("Go on.").halted
    assert not agent.bash("echo more", "more").denied


def test_a_reset_does_not_undo_the_days_spending(machine, clock):
    agent, _ = work(machine, clock, "a", 6)
    assert machine.breaker("reset").returncode == 0
    assert agent.prompt("Go on.").halted


def test_warn_mode_only_tells(machine, clock):
    machine.configure(mode="warn")
    reply = work(machine, clock, "a", 6)[1]
    assert "$6.00 in the last 24 hours" in reply.notice and not reply.halted


@pytest.mark.parametrize(("id", "usd"), [("msg_01Xq7bNw3kTzR8vLc5HdJm2A", 1), ("msg_1", 2)])
def test_a_fork_repeats_a_message_but_a_local_server_repeats_only_its_id(machine, clock, id, usd):
    for name in "ab":
        agent = ClaudeSession(machine, name, clock=clock)
        agent.spend(id, output_tokens=50_000)
        agent.bash("ls", "")
    assert roster.day(clock.now).usd == pytest.approx(usd)


def test_a_spent_cap_brings_calm_sessions_back_to_the_foreground(machine, clock):
    machine.configure_user(preset="unattended", budget={"dayUsd": 50})
    work(machine, clock, "a", 0.1)
    assert (calm.folder() / "a").exists()
    work(machine, clock, "b", 51)
    assert not (calm.folder() / "a").exists()


def test_32_concurrent_sessions_lose_no_dollar(machine):
    machine.configure(preset="unattended")
    agents = [ClaudeSession(machine, f"session-{number}") for number in range(32)]
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "text": True}
    hooks = []
    for agent in agents:
        for _ in range(5):
            agent.spend(output_tokens=5_000)
        hooks.append(hook := subprocess.Popen(HOOK, env=machine.env, **pipes))
        with hook.stdin:
            json.dump(agent.payload("PreToolUse", **agent.entry("Bash", command="ls")), hook.stdin)
    for hook in hooks:
        with hook:
            assert hook.stdout.read() == ""
    assert roster.day(agents[0].clock()).usd == pytest.approx(32 * 5 * 0.1)
