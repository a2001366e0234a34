"""A replay of the transcript that a real harness wrote gives the trips that its hooks gave."""

import json

import pytest

from tests.real.programs import CLAUDE, CODEX, CODEX_CODE_MODE
from tests.real.steps import Edit, Read, Shell, Write
from tests.real.work import errands, healthy, init, loop

pytestmark = pytest.mark.real


def assert_replay_agrees(machine, expected):
    live = [(each["call"], each["detector"], each["action"]) for each in machine.incidents()]
    (row,) = map(json.loads, machine.breaker("replay", "--json").stdout.splitlines())
    assert [(each["call"], each["detector"], each["action"]) for each in row["trips"]] == live
    assert [detector for _, detector, _ in live] == expected


def test_claude_code_in_warn_mode(machine):
    init(machine)
    app, files = machine.project / "app.py", [machine.project / f"{name}.txt" for name in "abcde"]
    for file in files:
        file.write_text(f"text of {file.name}\n")
    check = Shell("sh -c 'echo 1 failed; exit 1' | tail -1")
    steps = [
        *healthy(machine, 2),
        *loop(machine, 6),
        Write(app, "x = 0\n"),
        *[Edit(app, "y = 1", "y = 2")] * 6,
        *(step for n in range(6) for step in (Edit(app, f"x = {n}", f"x = {n + 1}"), check)),
        *[Read(machine.project / "missing.txt")] * 6,
        *errands(1),
        *[[Shell(f"cat {file.name}") for file in files[:1]], *map(Read, files)] * 4,
    ]
    CLAUDE.run(machine, steps)
    assert_replay_agrees(machine, ["D2", "D2", "D2", "D3", "D3"])


def test_claude_code_in_brake_mode(machine):
    init(machine, "--unattended")
    CLAUDE.run(machine, [*loop(machine, 4), *errands(1), *loop(machine, 8)])
    assert_replay_agrees(machine, ["D2"] * 4)


@pytest.mark.parametrize("codex", [CODEX, CODEX_CODE_MODE], ids=str)
def test_codex_in_warn_mode(machine, codex):
    init(machine, "--harness", "codex")
    codex.run(machine, [*errands(2), *loop(machine, 6), *[Shell("basename same")] * 6])
    assert_replay_agrees(machine, ["D2", "D1"])
