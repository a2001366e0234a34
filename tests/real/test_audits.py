"""The listing of what the real programs wrote, beside the scripted model's counts and ccusage's."""

import json

import pytest

from tests.real.pinned import binary
from tests.real.programs import CLAUDE, CODEX, CODEX_CODE_MODE
from tests.real.steps import Reply, Shell, Spawn, Usage
from tests.real.work import init
from tests.support.outside import OUTER_ENV

pytestmark = pytest.mark.real


def listed(machine):
    return [json.loads(line) for line in machine.breaker("sessions", "--json").stdout.splitlines()]


def spending(step, output):
    return Reply([step], usage=Usage(input=1000, cache_read=20_000, output=output))


@pytest.mark.parametrize("watched", [False, True], ids=["unwatched", "watched"])
@pytest.mark.parametrize("program", [CLAUDE, CODEX_CODE_MODE], ids=str)
def test_a_session_with_a_subagent_and_its_fork(machine, program, watched):
    if watched:
        init(machine, "--harness", program.harness)
    steps = [spending(Shell("echo a"), 10_000), Spawn(), Shell("sleep 1")]
    program.run(machine, steps, subagent=[spending(Shell("echo b"), 20_000)])
    [parent] = listed(machine)
    id = parent["session"]
    fork = ["--resume", id, "--fork-session"] if program is CLAUDE else ["fork", id]
    program.run(machine, [spending(Shell("echo c"), 40_000)], args=fork)
    # The parent goes on after the fork has ended.
    program.run(machine, [], args=["--resume", id] if program is CLAUDE else ["resume", id])
    rows = listed(machine)
    outputs = {row["session"] == id: row["tokens"]["output"] // 1000 for row in rows}
    assert (len(rows), outputs) == (2, {True: 30, False: 40})
    assert all(row["watched"] == watched for row in rows)


@pytest.mark.parametrize(("program", "model"), [(CLAUDE, "claude-opus-4-8"), (CODEX, "gpt-5.5")], ids=str)
def test_tokens_and_dollars_agree_with_ccusage(machine, program, model):
    program.run(machine, [spending(Shell(f"echo {n}"), 1000 * n) for n in (1, 2, 3)], model=model)
    [row] = listed(machine)
    argv = binary("ccusage"), "session", "--offline", "--json"
    theirs = json.loads(machine.run(*argv, env={"PATH": OUTER_ENV["PATH"]}).stdout)["totals"]
    assert sum(row["tokens"].values()) == theirs["totalTokens"]
    assert row["usd"] == pytest.approx(theirs["totalCost"], rel=0.03)
