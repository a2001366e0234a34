"""Advice by price. A million tokens of Opus 5.6 cost $0.20 from the cache, and $5 or $8 to put there."""

import time

import pytest

from breaker.track import Tracker
from tests.support.claude import ClaudeSession
from tests.support.tired import HANDOFF, failing, healthy, named_path, nudges, write_handoff

ADVICE = (
    "breaker: each request costs about $0.07 at 300k tokens of context, and $0.02 after a handoff "
    '($0.50 once). To hand off, type "write a handoff", then /clear.'
)


class Clock:
    def __init__(self):
        self.now = time.time()

    def __call__(self):
        return self.now


def grown_to(machine, tokens, hour_cache=False, **options):
    agent = ClaudeSession(machine, clock=Clock(), **options)
    agent.prompt()
    kept = {"ephemeral_1h_input_tokens": 20_000 * hour_cache}
    agent.spend(cache_creation_input_tokens=20_000, cache_creation=kept)
    agent.spend(cache_read_input_tokens=tokens)
    return agent


def turn_at(agent, tokens, calls=25):
    agent.prompt("Go on.")
    agent.spend(cache_read_input_tokens=tokens)
    healthy(agent, calls)
    return agent.stop()


def test_the_person_alone_hears_it_at_the_end_of_the_turn(machine):
    agent = grown_to(machine, 300_000)
    assert not any(healthy(agent, 3))
    assert agent.stop() == {"systemMessage": ADVICE}
    assert not agent.prompt("Go on.") and machine.incidents() == []


@pytest.mark.parametrize(("tokens", "model"), [(150_000, "claude-opus-5-6"), (900_000, "unheard-of")])
def test_a_handoff_that_would_not_pay_or_has_no_price_is_not_advised(machine, tokens, model):
    agent = grown_to(machine, tokens, model=model)
    assert "handoff" not in agent.stop().notice
    assert agent.state().fatigue.context == tokens


def test_it_is_repeated_once_when_the_context_has_grown_by_half(machine):
    agent = grown_to(machine, 300_000)
    told = [bool(turn_at(agent, tokens)) for tokens in (300_000, 440_000, 450_000, 900_000)]
    assert told == [True, False, True, False]


def test_what_it_says_to_type_carries_the_work_over(machine):
    agent = grown_to(machine, 300_000)
    agent.stop()
    write_handoff(agent, name=named_path(agent.prompt("Write a handoff").context).name)
    agent.stop(), agent.send("SessionEnd", reason="clear")
    assert HANDOFF in ClaudeSession(machine, "fresh").start("clear").context


def test_with_the_plugin_it_names_the_command(machine):
    agent = grown_to(machine, 300_000)
    agent.send("PluginReady")
    assert "type /breaker:break, then /clear" in agent.stop().notice


def test_who_has_just_had_a_handoff_written_is_not_told_to(machine):
    agent = grown_to(machine, 300_000)
    write_handoff(agent)
    assert not agent.stop()
    agent.clock.now += 601
    assert agent.stop().notice == ADVICE


def test_one_context_gets_one_kind_of_nudge(machine):
    tired = grown_to(machine, 300_000, session="tired")
    assert nudges(failing(tired, 10))
    assert not turn_at(tired, 320_000)
    dear = grown_to(machine, 300_000, session="dear")
    assert dear.stop()
    assert not any(failing(dear, 30))
    dear.start("compact"), dear.spend(cache_read_input_tokens=300_000)
    assert nudges(failing(dear, 10))


@pytest.mark.parametrize("setting", [{"mode": "observe"}, {"maxNudges": 0}, {"minTokens": 300_001}])
def test_the_fatigue_settings_hold(machine, setting):
    machine.configure(fatigue=setting)
    agent = grown_to(machine, 300_000)
    assert not agent.stop() and agent.state().stops == 1


def test_auto_mode_asks_the_agent_and_goes_on_in_a_fresh_context(machine):
    machine.configure(fatigue={"mode": "auto"})
    agent = grown_to(machine, 300_000)
    agent.send("PluginReady")
    (asked,) = filter(None, healthy(agent, 3))
    assert "write a handoff and end your turn" in asked.context and "$0.07" in asked.notice
    write_handoff(agent, name=named_path(asked.context).name)
    assert not agent.stop()
    assert "The context was cleared" in agent.send("TurnOver")["restart"]


def test_auto_mode_tells_only_the_person_where_it_cannot_clear(machine):
    machine.configure(fatigue={"mode": "auto"})
    agent = grown_to(machine, 300_000)
    assert not any(healthy(agent, 3)) and agent.stop() == {"systemMessage": ADVICE}


def test_under_run_until_the_main_agent_is_asked(machine, monkeypatch):
    monkeypatch.setenv("BREAKER_RUN_UNTIL", "1")
    agent = grown_to(machine, 300_000)
    assert not any(healthy(agent.subagent("a1"), 2))
    assert "write a handoff and end your turn" in healthy(agent, 1)[0].context


def test_in_a_runs_last_round_the_agent_works_on(machine, monkeypatch):
    monkeypatch.setenv("BREAKER_RUN_UNTIL", "last")
    agent = grown_to(machine, 300_000)
    assert not any(healthy(agent, 3)) and not agent.stop().context
    assert agent.state().calls == 3


def test_a_tracker_with_a_dear_context_is_not_told_to_take_a_break(machine):
    tracker = Tracker("own", "claude-opus-5-6", project=machine.project)
    tracker.spend(cache_read=300_000)
    answer = tracker.record("bash", True, "make")
    assert (answer.break_suggested, answer.message) == (False, "")


@pytest.mark.parametrize(
    ("tokens", "hour_cache", "minutes", "notice"),
    [
        (120_000, False, 4, ""),
        (120_000, False, 6, "after 6 minutes, these 120k tokens"),
        (120_000, True, 59, ""),
        (120_000, True, 61, "costs about $0.97, not $0.03."),
        (99_000, True, 600, ""),
    ],
)
def test_a_prompt_after_the_cache_has_expired(machine, tokens, hour_cache, minutes, notice):
    agent = grown_to(machine, tokens, hour_cache)
    agent.clock.now += minutes * 60
    reply = agent.prompt("Go on.")
    assert agent.state().turn == 2 and not reply.context
    assert notice in reply.notice and bool(reply) == bool(notice) and "/clear" not in reply.notice


def test_an_expired_cache_is_told_of_twice_at_most(machine):
    agent, told = grown_to(machine, 120_000), []
    for _ in range(3):
        agent.clock.now += 600
        told.append(bool(agent.prompt("Go on.")))
        agent.spend(cache_creation_input_tokens=120_000)
    assert told == [True, True, False]


def miss(agent, seconds, kind="cache_creation_input_tokens"):
    agent.clock.now += seconds
    agent.spend(**{kind: 80_000})
    return healthy(agent, 1)[0].notice


def test_a_cache_that_keeps_missing_is_told_of_once(machine):
    agent = grown_to(machine, 80_000)
    notices = [miss(agent, 30) for _ in range(6)]
    assert list(map(bool, notices)) == [False, False, True, False, False, False]
    assert "3 of the last 5 requests missed a cache that was only minutes old, for $1.15 extra" in notices[2]


def test_misses_after_long_pauses_or_with_no_cache_at_all_are_not_a_changing_prefix(machine):
    slow, uncached = grown_to(machine, 80_000), ClaudeSession(machine, "uncached", clock=Clock())
    assert not any(miss(slow, 301) or miss(uncached, 30, "input_tokens") for _ in range(5))
    assert slow.state().calls == uncached.state().calls == 5


def test_observe_silences_the_cache_notices(machine):
    machine.configure(fatigue={"mode": "observe"})
    agent = grown_to(machine, 80_000)
    assert not any(miss(agent, 30) for _ in range(4))
    agent.spend(cache_read_input_tokens=200_000)
    agent.clock.now += 7200
    assert not agent.prompt("Go on.") and agent.state().turn == 2
