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


@pytest.mark.parametrize("preset", ["assisted", "unattended"])
@pytest.mark.parametrize(("other", "limit"), [("sessionTokens", 10_000_000), ("turnTokens", 30_000_000)])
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
    assert work(agent).notice.splitlines()[0] == snapshot


@pytest.mark.parametrize(
    ("prices", "halted"), [({}, True), ({"house-model": {"input": 1, "output": 10}}, False)]
)
def test_a_model_with_no_price_counts_at_the_cautious_one(machine, prices, halted):
    machine.configure(mode="brake", budget={"sessionUsd": 1, "softPct": 0}, prices=prices)
    agent = ClaudeSession(machine, model="house-model")
    agent.spend(output_tokens=19_000)  # $0.95
    assert ("no price for house-model" in work(agent).notice) == halted
    assert not work(agent)
    agent.spend(output_tokens=1000)
    assert work(agent).halted == halted


def test_a_cache_miss_in_a_large_context_is_far_from_the_default_budgets(machine):
    agent = start(machine)
    for _ in range(10):
        agent.spend(input_tokens=250_000, output_tokens=500)
        assert not work(agent)
    assert agent.state().ledger.turn_tokens == 2_505_000


def test_a_spent_budget_halts_as_soon_as_it_shows(machine):
    agent = start(machine, sessionUsd=1, softPct=0)
    entry = agent.entry("Bash", command="ls")
    assert not agent.before(entry)
    agent.spend(output_tokens=50_000)
    assert agent.after((entry, "a.py")).halted


def test_turns_with_no_call_are_halted_once_something_restarts_them(machine):
    agent = start(machine, sessionUsd=1, softPct=0)
    agent.spend(output_tokens=50_000)
    assert not agent.stop()
    assert agent.stop().halted
    assert [incident["detector"] for incident in machine.incidents()] == ["D5"]


def test_no_prompt_gets_past_a_session_budget_and_the_halt_is_logged_once(machine):
    agent = start(machine, sessionUsd=1, softPct=0)
    agent.spend(output_tokens=50_000)
    assert [agent.prompt("Go on.").halted for _ in range(3)] == [True] * 3
    assert len(machine.incidents()) == 1


@pytest.mark.parametrize("known_from", ["the call", "the end of a turn"])
def test_a_scheduled_prompt_lifts_nothing(machine, known_from):
    agent, text = start(machine, turnCalls=2), "Handle any file in inbox/. " * 60
    if known_from == "the call":
        agent.call("CronCreate", "Scheduled", cron="* * * * *", prompt=text)
    else:
        agent.send("Stop", session_crons=[{"prompt": text[:1000] + "… [+620 chars]"}])
    assert [work(agent) for _ in range(3)][-1].halted
    assert agent.prompt(text).halted
    assert not agent.prompt("Go on, please.").halted and not work(agent)


def test_a_scheduled_check_that_finds_nothing_is_no_loop(machine):
    agent = start(machine)
    agent.call("CronCreate", "Scheduled", cron="* * * * *", prompt="Check the inbox.")
    for _ in range(20):
        agent.stop()
        assert not any([agent.prompt("Check the inbox."), agent.bash("ls inbox", "")])
    assert agent.state().calls == 21
    assert [incident["action"] for incident in machine.incidents()] == ["warn"]  # the person hears of it


def test_the_sessions_of_a_run_share_its_cap(machine, monkeypatch):
    (log := machine.root / "beats").touch()
    for name, value in {"LOG": str(log), "MODE": "brake", "USD": "1"}.items():
        monkeypatch.setenv(f"BREAKER_RUN_{name}", value)
    first, second, third = (ClaudeSession(machine, name) for name in "abc")
    for agent in first, second:
        agent.prompt()
        agent.spend(output_tokens=30_000)  # $0.60
    assert not work(first)
    assert "This run has used about $1.20 of its $1.00" in work(second).reason
    assert third.prompt().halted
    assert len(list((machine.state / "handoffs").iterdir())) == 2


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
    assert [work(agent).halted for _ in range(3)] == [True] * 3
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
