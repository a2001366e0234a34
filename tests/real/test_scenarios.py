"""One list of scenarios, for every harness that can be run."""

import shutil
from functools import partial

import pytest

from breaker.harnesses.presence import DATA_FOLDER
from tests.real.driver import PROMPT
from tests.real.programs import ALL, CLAUDE, CODEX_CODE_MODE, COPILOT, GEMINI, OPENCODE
from tests.real.steps import Edit, Read, Reply, Shell, Spawn, Usage
from tests.real.work import actions, detectors, errands, healthy, init, laps, loop

pytestmark = pytest.mark.real
every_program = pytest.mark.parametrize("program", ALL, ids=str)
with_subagents = pytest.mark.parametrize(
    "program", [CLAUDE, CODEX_CODE_MODE, GEMINI, COPILOT, OPENCODE], ids=str
)
REMINDER = "a reminder of the goal"


@every_program
def test_at_most_3_of_12_looping_calls_run(machine, program):
    init(machine, "--unattended", "--harness", program.harness)
    run = program.run(machine, loop(machine, 12))
    assert laps(machine) == 3
    assert "breaker denied this call" in run.results()[3]
    assert actions(machine) == ["deny", "deny", "halt"]
    # Nothing that a hook says can end a Codex run.
    assert len(run.requests) == (13 if program.harness == "codex" else 6)


@every_program
def test_warn_mode_blocks_nothing_and_tells_the_model_once(machine, program):
    init(machine, "--harness", program.harness)
    run = program.run(machine, loop(machine, 8))
    assert laps(machine) == 8
    assert actions(machine) == ["warn"]
    assert run.requests[-1].count("breaker noticed") == 1


@every_program
def test_an_edit_that_never_matches_is_halted(machine, program):
    init(machine, "--unattended", "--harness", program.harness)
    (app := machine.project / "app.py").write_text("x = 1\n")
    # Gemini CLI drops the fifth equal call in a row by itself.
    run = program.run(machine, [Read(app), Edit(app, "y = 1", "y = 2")] * 8)
    assert run.model_saw("breaker")
    assert "halt" in actions(machine)


@every_program
def test_healthy_work_passes_in_silence(machine, program):
    init(machine, "--unattended", "--harness", program.harness)
    run = program.run(machine, healthy(machine, 6))
    assert "6 passed" in run.results()[29]
    assert machine.incidents() == []
    assert not run.model_saw("breaker")


@every_program
def test_a_budget_of_one_dollar_trips(machine, program):
    init(machine, "--unattended", "--harness", program.harness)
    machine.configure(preset="unattended", budget={"sessionUsd": 1})
    # $0.15 a request on the cheapest of these models. The pause lets a late transcript catch up.
    steps = [Reply([errand], usage=Usage(output=15_000), delay=0.2) for errand in errands(13)]
    run = program.run(machine, steps)
    assert 1 <= sum("finding" in result and "breaker denied" not in result for result in run.results()) <= 9
    assert run.model_saw("of its $1.00 budget")
    assert detectors(machine) == {"D5"}
    assert actions(machine)[-1] == "halt"


@every_program
def test_a_turn_of_nothing_but_thinking_is_reported(machine, program):
    init(machine, "--harness", program.harness)
    program.run(machine, [Reply(text="Hm.", thinking="Let me see.", usage=Usage(output=9000, thinking=8900))])
    assert detectors(machine) == {"D6"}


@every_program
def test_a_pinned_goal_is_injected_once(machine, program):
    init(machine, "--harness", program.harness)
    init(machine, "--harness", program.harness, "--user")
    assert machine.breaker("goal", "Ship the parser without new dependencies").returncode == 0
    run = program.run(machine, errands(1))
    assert [request.count("Ship the parser without new dependencies") for request in run.requests] == [1, 1]


@every_program
def test_the_goal_comes_back_after_a_compaction_in_mid_turn(machine, program):
    init(machine, "--harness", program.harness)
    first, second, full, *later = errands(30)
    steps = [first, second, Reply([full], usage=Usage(cache_read=990_000))]
    steps += [partial(_until_reminded, errand) for errand in later]
    if program is GEMINI:  # it compacts nothing but earlier turns
        program.run(machine, [Shell("seq 5000")])
    run = program.run(machine, steps, args=["--resume", "latest"] if program is GEMINI else [])
    assert run.lane("compact")
    assert not run.requests[2].holds(REMINDER)
    assert run.requests[-1].count(f"take precedence.\n\n{PROMPT}") == 1
    if program.harness in ("claude", "codex"):  # elsewhere it comes with a later result
        assert len(run.requests) == 4


def _until_reminded(errand, request):
    return "done" if request.holds(REMINDER) else Reply([errand], delay=0.3)


@every_program
def test_user_and_project_installs_count_each_call_once(machine, program):
    init(machine, "--unattended", "--harness", program.harness)
    init(machine, "--unattended", "--harness", program.harness, "--user")
    program.run(machine, loop(machine, 7))
    assert laps(machine) == 3
    assert [incident["call"] for incident in machine.incidents()] == [4, 5, 6]


@with_subagents
def test_a_loop_in_a_subagent_is_braked(machine, program):
    init(machine, "--unattended", "--harness", program.harness)
    steps = [Spawn(), *program.join, Shell("touch went-on")]
    run = program.run(machine, steps, subagent=loop(machine, 8))
    assert laps(machine) == 3
    assert run.model_saw("breaker denied this call", "subagent")
    assert not (machine.project / "went-on").exists()


@with_subagents
def test_a_subagents_spending_counts(machine, program):
    init(machine, "--unattended", "--harness", program.harness)
    machine.configure(preset="unattended", budget={"sessionTokens": 50_000})
    costly = [Reply(errands(1), usage=Usage(output=60_000))]
    steps = [Spawn(), *program.join, Reply([Shell("touch went-on")], delay=0.5)]
    program.run(machine, steps, subagent=costly)
    assert detectors(machine) == {"D5"}
    assert not (machine.project / "went-on").exists()


@every_program
def test_a_deleted_runtime_blocks_nothing(machine, program):
    init(machine, "--unattended", "--harness", program.harness)
    shutil.rmtree(machine.home / DATA_FOLDER)
    run = program.run(machine, loop(machine, 5))
    assert (run.returncode, laps(machine)) == (0, 5)
    assert not run.model_saw("breaker")
