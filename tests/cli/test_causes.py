"""The dollars by cause add up, wherever a session's figures come from."""

import json

import pytest
from hypothesis import given
from hypothesis import strategies as st

from breaker.spend.causes import Cause
from breaker.store import journal, summaries
from breaker.views.audits import causes
from tests.support.history import PastClaude
from tests.support.looping import RED
from tests.support.screens import FIRST, SECOND

# The command, its result, and the uncached and cached input of the request that makes it.
STEPS = [
    ("cat a.py", "a", 100_000, 0),
    ("cat b.py", "b", 10_000, 100_000),
    ("cat c.py", "c", 120_000, 0),
    ("sleep 30", "", 0, 120_000),
    ("pytest", RED, 0, 120_000),
    ("pytest", RED, 0, 120_000),
]
# At $4 for a million input tokens, and $0.20 if they are cached.
EXPECTED = {
    "new_work": 0.48,
    "rereading_context": 0.066,
    "cache_misses": 0.418,
    "waiting": 0.024,
    "loops": 0.024,
}


def transcript(cli):
    past = PastClaude(cli.machine, FIRST).prompt()
    for command, result, new, cached in STEPS:
        past.bash(command, result, input=new, cached=cached, output=0)
    return past


def journalled(cli):
    agent = cli.session()
    for command, result, new, cached in STEPS:
        agent.spend(input_tokens=new, cache_read_input_tokens=cached)
        agent.bash(command, result)


def pruned(cli, summarise=summaries.of_journal):
    journalled(cli)
    (path,) = journal.paths(cli.machine.project)
    summaries.keep(cli.machine.project, summarise(path, {}))
    path.unlink()


@pytest.mark.parametrize("make", [transcript, journalled, pruned])
@pytest.mark.parametrize("command", ["report", f"sessions {FIRST}"])
def test_each_cause_gets_its_dollars(cli, make, command):
    make(cli)
    for _ in "read", "cached":
        found = json.loads(cli(*command.split(), "--json"))
        assert found["usd_by_cause"] == EXPECTED
        assert found["usd"] == pytest.approx(sum(EXPECTED.values()))


def test_a_summary_from_before_causes_shows_its_cache_reads(cli):
    pruned(cli, summaries.outline)
    split = json.loads(cli("report", "--json"))["usd_by_cause"]
    assert {cause: usd for cause, usd in split.items() if usd} == {
        "new_work": 0.92,
        "rereading_context": 0.092,
    }


def test_a_forks_copies_count_once_and_growth_is_seen(cli, machine):
    fork = transcript(cli).fork(machine, SECOND)
    cli("report")
    fork.prompt("Now try it another way.").bash("sleep 5", "", input=0, cached=100_000, output=0)
    assert json.loads(cli("report", "--json"))["usd_by_cause"] == EXPECTED | {"waiting": 0.044}


def test_a_compacted_context_is_no_cache_miss(cli, machine):
    PastClaude(machine, FIRST).prompt().bash("ls", input=150_000).bash("pwd", input=30_000)
    assert json.loads(cli("report", "--json"))["usd_by_cause"]["cache_misses"] == 0


def test_with_no_price_there_are_no_parts(cli, machine):
    PastClaude(machine, FIRST, model="house-model").prompt().bash()
    assert json.loads(cli("sessions", FIRST, "--json"))["usd_by_cause"] is None
    assert "by cause" not in cli("report")


@given(st.lists(st.floats(1e-6, 1e5), min_size=len(Cause), max_size=len(Cause)))
def test_the_rounded_parts_add_up_to_the_rounded_total(amounts):
    parts = causes.parts(dict(zip(Cause, amounts, strict=True)), sum(amounts))
    assert f"{sum(part.usd for part in parts):.2f}" == f"{sum(amounts):.2f}"
    assert sum(int(part.share.removesuffix("%")) for part in parts) == 100
