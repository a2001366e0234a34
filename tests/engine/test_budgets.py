import itertools
import json

import pytest

from breaker.session import reset
from tests.support.claude import ClaudeSession

_fresh = itertools.count()


def start(machine, preset="unattended", **budget):
    machine.configure(preset=preset, budget=budget)
    session = ClaudeSession(machine)
    session.prompt()
    return session


def work(session):
    name = f"file{next(_fresh)}.py"
    return session.call("Read", f"contents of {name}", file_path=f"/{name}")


@pytest.mark.parametrize(
    ("preset", "other", "limit"),
    [
        ("unattended", "sessionTokens", 500_000),
        ("unattended", "turnTokens", 3_000_000),
        ("assisted", "sessionTokens", 300_000),
        ("assisted", "turnTokens", 1_500_000),
    ],
)
def test_token_budgets_at_their_thresholds(machine, preset, other, limit):
    agent = start(machine, preset, softPct=0, sessionUsd=None, **{other: None})
    agent.spend(input_tokens=limit - 2, output_tokens=1, cache_read_input_tokens=10**8)
    assert not work(agent)
    agent.spend(output_tokens=1)
    reply = work(agent)
    assert "D5" in reply.notice and reply.denied == (preset == "unattended")


def test_dollars_include_the_cache(machine, snapshot):
    agent = start(machine, sessionUsd=1, softPct=0)
    agent.spend(cache_read_input_tokens=2_500_000, cache_creation_input_tokens=99_000)  # $0.995
    assert not work(agent)
    agent.spend(cache_creation_input_tokens=1000)
    assert dict(work(agent)) == snapshot


def test_an_unknown_model_is_unpriced_until_the_user_prices_it(machine):
    agent = start(machine, sessionUsd=1)
    agent.model = "house-model"
    agent.spend(output_tokens=100_000)
    assert not work(agent)
    machine.configure(
        mode="brake", budget={"sessionUsd": 1}, prices={"house-model": {"input": 1, "output": 10}}
    )
    agent.spend(output_tokens=100_000)
    assert work(agent).denied


def test_a_message_counts_once_at_its_largest(machine):
    agent = start(machine, sessionTokens=1001, softPct=0)
    for output in 1, 500, 500:
        agent.spend("msg_a", input_tokens=500, output_tokens=output)
        assert not work(agent)
    agent.spend("msg_a", input_tokens=500, output_tokens=501)
    assert work(agent).denied


def test_subagents_share_the_budget(machine):
    agent = start(machine, sessionTokens=900)
    for name in "abc":
        agent.subagent(name).spend(output_tokens=300)
    assert agent.call("Agent", "", prompt="more").denied
    assert work(agent.subagent("a")).denied


def test_a_prompt_clears_the_turn_budget_but_a_wake_up_does_not(machine):
    agent = start(machine, turnTokens=100)
    agent.spend(output_tokens=100)
    agent.prompt("<task-notification>done</task-notification>")
    assert work(agent).denied
    agent.prompt("go on")
    assert not work(agent)


@pytest.mark.parametrize("way_on", ["raise", "reset"])
def test_a_session_budget_holds_until_raised_or_reset(machine, way_on):
    agent = start(machine, sessionTokens=100)
    agent.spend(output_tokens=100)
    agent.prompt("go on")
    assert [work(agent).halted for _ in range(3)] == [False, False, True]
    if way_on == "raise":
        machine.configure(preset="unattended", budget={"sessionTokens": 1000})
    else:
        reset(machine.project, "claude", agent.session, 0)
    assert not work(agent)


@pytest.mark.parametrize("preset", ["assisted", "unattended"])
def test_one_advisory_at_the_soft_limit(machine, preset):
    agent = start(machine, preset, sessionTokens=1000)
    agent.spend(output_tokens=699)
    assert not work(agent)
    agent.spend(output_tokens=1)
    advisory = work(agent)
    assert "700 tokens" in advisory.context and advisory.notice and not advisory.denied
    agent.prompt("go on")
    agent.spend(output_tokens=100)
    assert not work(agent)


def test_a_spent_budget_warns_once_and_does_not_hide_a_loop(machine):
    agent = start(machine, "assisted", sessionTokens=10)
    agent.spend(output_tokens=10)
    for _ in range(8):
        agent.bash("make", "Exit code 2\nno rule")
    assert [incident["detector"] for incident in machine.incidents()] == ["D5", "D2"]


def test_the_cap_on_calls_holds_whatever_the_progress(machine):
    agent = start(machine, turnCalls=20)
    assert not any(work(agent) for _ in range(20))
    assert "D4" in work(agent).reason


def test_a_disabled_detector_says_nothing(machine):
    machine.configure(mode="brake", enabled={"D5": False}, budget={"sessionTokens": 1})
    agent = ClaudeSession(machine)
    agent.spend(output_tokens=5)
    assert not work(agent)


def test_earlier_turns_do_not_count_when_hooks_arrive_mid_session(machine):
    machine.configure(preset="unattended")
    agent = ClaudeSession(machine)
    agent.spend(output_tokens=600_000)
    with agent.transcript.open("a") as file:
        print(json.dumps({"type": "user", "message": {"role": "user", "content": "next"}}), file=file)
    assert not work(agent)


@pytest.mark.parametrize("subagent", ["", "a1"])
@pytest.mark.parametrize(
    ("thinking_chars", "said_chars", "thinking_tokens", "output_tokens", "warns"),
    [
        (20_000, 2222, 0, 10, True),
        (19_999, 0, 0, 10, False),
        (20_000, 2223, 0, 10, False),
        (0, 10, 5000, 5555, True),
        (0, 10, 4999, 5000, False),
        (0, 10, 5000, 5556, False),
    ],
)
def test_thinking(machine, subagent, thinking_chars, said_chars, thinking_tokens, output_tokens, warns):
    agent = start(machine).subagent(subagent)
    usage = {"output_tokens": output_tokens, "output_tokens_details": {"thinking_tokens": thinking_tokens}}
    agent.spend("msg_a", [{"type": "thinking", "thinking": "t" * thinking_chars}], **usage)
    agent.spend("msg_a", [{"type": "text", "text": "s" * said_chars}], **usage)
    # Anything but a message to the person would make the agent go on.
    assert list(agent.stop()) == (["systemMessage"] if warns else [])
