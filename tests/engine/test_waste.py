"""D3 and D4."""

import pytest

from breaker.model.records import encode
from tests.support.looping import Clock, Looper

NO_ANSWER = "The probe was sent three times, and nothing has answered it."


@pytest.mark.parametrize(
    ("preset", "wasted", "action"), [("assisted", 15, "warn"), ("unattended", 10, "deny")]
)
@pytest.mark.parametrize("length", [3, 5, 10])
def test_a_cycle_trips_after_its_run_of_wasted_calls(machine, preset, wasted, action, length):
    agent = Looper(machine, preset)
    agent.until_trip(lambda n: agent.read(f"{n % length}.py"))
    assert agent.trips == [(length + wasted + 1, "D3", action)]


@pytest.mark.parametrize(
    ("preset", "wasted", "action"), [("assisted", 40, "warn"), ("unattended", 30, "deny")]
)
def test_waste_adds_up_over_a_turn(machine, preset, wasted, action):
    agent = Looper(machine, preset, only="D4")
    agent.until_trip(lambda _: agent.read("a.py"))
    assert agent.trips == [(1 + wasted + 1, "D4", action)]


@pytest.mark.parametrize(("wasted_per_finding", "trips"), [(1, False), (5, True)])
def test_progress_drains_the_waste(machine, wasted_per_finding, trips):
    agent = Looper(machine, only="D4")
    lap = lambda _: (agent.learn(), [agent.read(f"{n}.py") for n in range(wasted_per_finding)])  # noqa: E731
    assert bool(agent.until_trip(lap, most=40)) == trips
    assert {detector for _, detector, _ in agent.trips} <= {"D4"}


@pytest.mark.parametrize("only", ["D3", "D4"])
@pytest.mark.parametrize("varied", [False, True])
def test_a_useful_call_passes_straight_after_the_denial(machine, only, varied):
    agent = Looper(machine, only=only)
    assert agent.until_trip(lambda n: agent.bash(f"./probe -{'v' * (1 + n * varied)}", NO_ANSWER))
    assert not agent.bash("./other-way", "an answer")
    assert not agent.learn()


def test_other_options_that_all_bring_the_same_end_in_a_halt(machine):
    agent = Looper(machine)
    for number in range(20):
        agent.bash(f"./probe -{'v' * (number + 1)}", NO_ANSWER)
    assert agent.trips == [(12, "D3", "deny"), (14, "D3", "deny"), (16, "D3", "halt")]


@pytest.mark.parametrize(
    "call",
    [
        lambda agent, n: agent.bash(f"./convert {n}.png", "(Bash completed with no output)"),
        lambda agent, n: agent.bash(f"./convert {n}.png", "Done."),
        lambda agent, n: agent.bash(f"grep -r name{n} .", "Exit code 1"),
        lambda agent, n: agent.call("Grep", "No matches found", pattern=f"name{n}"),
        lambda agent, n: agent.call("mcp__crm__add", f'{{"id": {n}}}', name=f"customer {n}"),
        lambda agent, n: agent.call("TodoWrite", "Todos have been modified", todos=[n]),
        lambda agent, n: agent.edit(),
    ],
)
def test_distinct_calls_with_little_to_say_are_healthy(machine, call):
    agent = Looper(machine)
    assert agent.until_trip(lambda n: call(agent, n), most=45) is None


@pytest.mark.parametrize(("preset", "minutes"), [("assisted", 15), ("unattended", 10)])
@pytest.mark.parametrize(
    ("margin", "asking", "trips"), [(-1, False, False), (1, False, True), (1, True, False)]
)
def test_time_spent_on_waste(machine, preset, minutes, margin, asking, trips):
    clock = Clock()
    agent = Looper(machine, preset, only="D4", clock=clock)
    for _ in range(3):  # the first is progress
        assert not clock.slow_bash(agent, minutes * 30 + margin, "./job", "stalled", asking)
    assert bool(agent.bash("./job", "stalled")) == trips


def test_neither_slow_progress_nor_idleness_is_waste(machine):
    clock = Clock()
    agent = Looper(machine, only="D4", clock=clock)
    for number in range(4):
        clock.slow_bash(agent, 900, "./job", f"step {number}")
    for _ in range(4):
        clock.now += 3600
        agent.bash("./job", "step 3")
    assert agent.trips == []


@pytest.mark.parametrize(("preset", "calls"), [("assisted", 15), ("unattended", 10)])
def test_strict_counts_every_call_since_the_last_edit(machine, preset, calls):
    agent = Looper(machine, preset, strict=True, only="D3")
    for _ in range(2):
        assert agent.until_trip(lambda _: agent.learn()) == calls + 1
        assert not agent.edit()


@pytest.mark.parametrize(("preset", "calls"), [("assisted", 40), ("unattended", 30)])
def test_strict_counts_every_call_of_the_turn(machine, preset, calls):
    agent = Looper(machine, preset, strict=True)
    assert agent.until_trip(lambda _: agent.edit()) == calls + 1
    agent.prompt()
    assert not agent.edit()


@pytest.mark.parametrize(("preset", "minutes"), [("assisted", 15), ("unattended", 10)])
def test_strict_counts_every_minute_of_the_turn(machine, preset, minutes):
    clock = Clock()
    agent = Looper(machine, preset, strict=True, clock=clock)
    clock.now += minutes * 60 - 1
    assert not agent.edit()
    clock.now += 2
    assert "D4" in agent.edit().notice


def test_reading_everything_again_after_one_compaction_is_healthy(machine):
    agent = Looper(machine)
    for _ in range(3):
        agent.learn()
        for number in range(15):
            agent.read(f"{number}.py")
        agent.compact()
    assert agent.trips == []


def test_the_state_stays_small(machine):
    agent = Looper(machine)
    for number in range(150):
        agent.edit("\n".join(f"old {number} {n}" for n in range(30)), f"new {number}", f"{number}.py")
        agent.bash("pytest", "Exit code 1\n" + "".join(f"FAILED test_{number}_{n}\n" for n in range(50)))
        if number % 70 == 0:
            agent.compact()
    assert 4000 < len(encode(agent.state().agent(""))) < 24_000
