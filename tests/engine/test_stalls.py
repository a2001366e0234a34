"""Loops in which no call need repeat exactly, and the healthy work that looks most like each."""

import itertools
import random

import pytest

from breaker.detect.calm import is_calm
from breaker.model.config import resolve
from tests.support.looping import RED, Clock, Looper

_NAMES = (
    "cart order invoice refund coupon stock parcel ledger tariff basket wallet vendor receipt voucher bundle "
    "catalog review payout courier credit region locale report export"
)
NAMES = _NAMES.split()
QUERIES = [" ".join(words) for words in itertools.permutations(["refund", "policy", "late", "order"])]
LONG_ANSWER = "Refunds are handled by the billing team, and take five working days."


@pytest.fixture
def agent(machine):
    return Looper(machine)


def actions(agent):
    return [action for *_, action in agent.trips]


def source(name, first=0):
    return "\n".join(f"{n}\tdef {name}_{n}(row): return row.{name} + {n}" for n in range(first, first + 30))


def circle(agent, number):
    """Four files are read again and again, and each lap has one finding, which no exact rule gets past."""
    name = NAMES[number % 5]
    if number % 5 == 4:
        return agent.bash(f"grep -rn {NAMES[number // 5]} src", f"src/main.py:{number}: {NAMES[number // 5]}")
    return agent.read(f"{name}.py", source(name))


class TestCircling:
    def test_it_is_warned_then_denied_and_could_always_be_seen_coming(self, agent, snapshot):
        replies, calm = [], []
        while not (replies and replies[-1].denied):
            calm.append(is_calm(agent.state(), resolve({"preset": "unattended"})))
            replies.append(circle(agent, len(replies)))
            assert len(replies) < 30
        assert [trip[1:] for trip in agent.trips] == [("D3", "warn"), ("D3", "deny")]
        assert calm[-2:] == [False, False]
        assert next(reply.context for reply in replies if reply.context) == snapshot

    @pytest.mark.parametrize(
        "corrected",
        [
            lambda agent: agent.learn(),
            lambda agent: agent.bash("pytest -x", "8 passed"),
            lambda agent: agent.edit() or agent.read("cart.py", source("mended")),
        ],
    )
    def test_a_corrected_attempt_passes(self, agent, corrected):
        assert next(number for number in range(30) if circle(agent, number).denied)
        assert not corrected(agent).denied

    @pytest.mark.parametrize("config", [{"thresholds": {"noProgress": 60}}, {"ignore": ["Read"]}])
    def test_the_users_settings_hold(self, machine, config):
        agent = Looper(machine, only="D3", **config)
        assert agent.until_trip(lambda number: circle(agent, number), most=30) is None


class TestNewBytesAreNotProgress:
    @pytest.mark.parametrize(
        "lap",
        [
            lambda agent, n: agent.bash(f"echo check{n}", f"check{n}"),
            lambda agent, n: agent.call(
                "mcp__docs__find", f"For {QUERIES[n]}: {LONG_ANSWER}", query=QUERIES[n]
            ),
            lambda agent, n: agent.call("WebSearch", f"No results for {QUERIES[n]}", query=QUERIES[n]),
            lambda agent, n: agent.call(
                "Agent", f"{LONG_ANSWER}\ntokens: {n}11", prompt=f"Find {QUERIES[n]}."
            ),
            lambda agent, n: agent.call("mcp__chat__list", f'{{"next_cursor": "c{n}"}}', cursor=f"c{n - 1}"),
            lambda agent, n: agent.call("TodoWrite", "Modified", todos=QUERIES[n].split()),
        ],
        ids=["echo", "query", "no results", "brief", "cursor", "to-do list"],
    )
    def test_it_is_braked(self, agent, lap):
        assert any(lap(agent, number).denied for number in range(24))

    def test_a_count_that_drifts_and_does_not_advance(self, agent):
        counts = random.Random(1)
        assert agent.until_trip(lambda _: agent.bash("./diff-feed", f"modified={counts.randint(40, 55)}"), 40)

    def test_a_live_dump_fetched_again_after_each_compaction(self, agent):
        lap = lambda n: (agent.call("mcp__chat__history", f"as of {NAMES[n]}", channel="C1"), agent.compact())  # noqa: E731
        assert agent.until_trip(lap) == 4


def migrate(agent, n):
    agent.edit(f"def get_{NAMES[n]}():\n    return query()", f"def get_{NAMES[n]}():\n    return get()")
    agent.bash("pytest", RED)


@pytest.mark.parametrize(
    "lap",
    [
        lambda agent, n: agent.bash(f"curl https://{NAMES[n]}.example/health", LONG_ANSWER),
        lambda agent, n: agent.read(f"{NAMES[n]}/LICENSE", source("licence")),
        lambda agent, n: agent.call("mcp__crm__search", "[]", query=f"invoices of {NAMES[n]}"),
        lambda agent, n: (agent.learn(), agent.bash("tail -30 build.log", source("build"))),
        lambda agent, n: (agent.learn(), agent.bash("git status", "clean"), agent.bash("./jobs", "3 jobs")),
        lambda agent, n: (agent.learn(), agent.call("TaskOutput", "compiling", task_id="t")),
        lambda agent, n: (agent.bash("sleep 5"), agent.bash(f"curl example.org/{n}", f"page {n}")),
        lambda agent, n: (agent.edit(), agent.bash("tsc", "Exit code 2\n" + source("error")[40 * n :])),
        migrate,
    ],
    ids=["services", "licences", "names", "log", "two polls", "task", "crawl", "fewer errors", "migration"],
)
def test_healthy_work_passes_in_silence(agent, lap):
    assert agent.until_trip(lambda number: lap(agent, number), most=23) is None


@pytest.mark.parametrize(
    ("tool", "arguments"), [("mcp__browser__press_key", {"key": "Tab"}), ("mcp__ide__run_tests", {})]
)
def test_a_key_or_a_passing_test_may_be_repeated_but_not_for_ever(agent, tool, arguments):
    assert agent.until_trip(lambda _: agent.call(tool, "ok", **arguments)) == 14


class TestWaiting:
    @pytest.mark.parametrize("command", ["sleep 1; ./deploy", "sleep 30; pytest", "pytest -k wait"])
    def test_a_failing_loop_is_no_wait(self, agent, command):
        assert agent.until_trip(lambda _: agent.bash(command, RED)) == 4

    @pytest.mark.parametrize(
        "lap",
        [
            lambda agent, n: agent.bash(f"sleep {10 + n}; tail -1 build.log", "Linking"),
            lambda agent, n: agent.bash("sleep 10") or agent.bash("tail -1 build.log", "Linking"),
            lambda agent, n: agent.call("TaskOutput", "", task_id="t"),
        ],
    )
    def test_with_no_sign_of_life_it_gets_advice_and_then_a_denial(self, agent, lap):
        assert 23 <= next(number for number in range(30) if lap(agent, number).denied) <= 25
        assert actions(agent) == ["warn", "deny"]
        assert not agent.bash("pgrep -l ld", "4711 ld")

    @pytest.mark.parametrize(("seconds", "expected"), [(30, ["warn"]), (90, ["warn", "deny"])])
    def test_a_status_of_running_is_believed_for_an_hour(self, machine, seconds, expected):
        clock = Clock()
        agent = Looper(machine, clock=clock)
        for _ in range(62):
            clock.slow_bash(agent, seconds, f"sleep {seconds}; ./status", "running")
        assert actions(agent) == expected


def test_the_failing_line_is_in_the_denial_and_not_in_the_journal(agent):
    replies = [agent.bash("./deploy", "Exit code 1\nfatal: the zebra has no stripes") for _ in range(4)]
    assert 'since call 1: "fatal: the zebra has no stripes"' in replies[3].reason
    (journal,) = (agent.machine.state / "sessions").glob("*.jsonl")
    assert "symptom" in journal.read_text()
    assert "zebra" not in journal.read_text()


def test_a_dozen_remarks_pass_in_silence_and_endless_ones_are_braked(machine):
    agent = Looper(machine)
    replies = [agent.bash(f"echo step {number}", f"step {number}") for number in range(1, 30)]
    assert not any(replies[:20])
    assert [reply.denied for reply in replies].index(True) + 1 == 23
