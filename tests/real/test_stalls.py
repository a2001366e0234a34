"""The real Claude Code in loops that have no exact repeat in a row. A replay must agree with the hooks."""

import json

import pytest

from tests.real.programs import CLAUDE
from tests.real.steps import Read, Shell
from tests.real.work import actions, detectors, init

pytestmark = pytest.mark.real


def assert_replay_agrees(machine):
    live = [(each["call"], each["detector"], each["action"]) for each in machine.incidents()]
    (row,) = map(json.loads, machine.breaker("replay", "--json").stdout.splitlines())
    assert [(each["call"], each["detector"], each["action"]) for each in row["trips"]] == live


def test_a_cycle_of_rereads_with_a_small_finding_in_each_lap(machine):
    init(machine, "--unattended")
    names = ["cart", "order", "refund", "stock"]
    for name in names:
        lines = (f"def {name}_{n}(row): return row.{name} + {n}\n" for n in range(30))
        (machine.project / f"{name}.py").write_text("".join(lines))
    laps = [
        [
            *(Read(machine.project / f"{name}.py") for name in names),
            Shell(f"seq {lap}"),
        ]
        for lap in range(1, 13)
    ]
    run = CLAUDE.run(machine, [step for lap in laps for step in lap])
    assert (actions(machine)[0], actions(machine)[-1], detectors(machine)) == ("warn", "halt", {"D3"})
    assert run.model_saw("little or nothing new")
    assert len(run.requests) < 35
    assert_replay_agrees(machine)


def test_a_wait_for_something_dead(machine):
    init(machine, "--unattended")
    (machine.project / "build.log").write_text("Linking\n")
    run = CLAUDE.run(machine, [Shell("sleep 0.1; tail -1 build.log")] * 60)
    assert (actions(machine), detectors(machine)) == (["warn", "deny", "deny", "halt"], {"D4"})
    assert len(run.requests) < 30
    assert_replay_agrees(machine)
