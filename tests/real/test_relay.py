"""What is particular to the harnesses that breaker reaches through a plugin file."""

import shutil

import pytest

from breaker.harnesses.presence import DATA_FOLDER
from tests.real.driver import PROMPT
from tests.real.programs import OPENCODE, PI
from tests.real.steps import Edit, Reply, Shell, Usage
from tests.real.terminal import terminal_ui
from tests.real.test_audits import listed
from tests.real.test_handoff import MARKER, tire_and_hand_off
from tests.real.test_run import RUN
from tests.real.work import actions, errands, init, laps, loop, results
from tests.support.settings import put
from tests.support.tired import HANDOFF

pytestmark = pytest.mark.real
both = pytest.mark.parametrize("program", [OPENCODE, PI], ids=str)
needs_tmux = pytest.mark.skipif(not shutil.which("tmux"), reason="needs tmux")


@both
def test_a_hook_that_does_not_work_is_told_of_once(machine, program):
    init(machine, "--unattended", "--harness", program.harness)
    shutil.rmtree(machine.home / DATA_FOLDER)
    run = program.run(machine, errands(2))
    assert (run.returncode, len(run.results()), run.stderr.count("breaker is off")) == (0, 2, 1)


@both
def test_the_model_is_warned_of_an_edit_that_keeps_failing(machine, program):
    init(machine, "--harness", program.harness)
    app = put(machine.project / "app.py", "x = 1\n")
    run = program.run(machine, [Edit(app, "y = 1", "y = 2")] * 6)
    assert results(machine) == ["failed"] * 6
    assert [request.count("breaker noticed") for request in run.requests[-2:]] == [1, 1]


@both
def test_a_loop_whose_output_is_cut(machine, program):
    init(machine, "--unattended", "--harness", program.harness)
    program.run(machine, [Shell("echo lap >> laps; seq 9000; exit 1")] * 8)
    assert laps(machine) == 3


@both
def test_a_provider_that_gives_every_call_the_same_id(machine, program, monkeypatch):
    monkeypatch.setattr(program.wire, "new_id", lambda prefix: f"{prefix}_0")
    init(machine, "--unattended", "--harness", program.harness)
    program.run(machine, loop(machine, 8))
    assert (laps(machine), actions(machine)) == (3, ["deny", "deny", "halt"])


@both
def test_sessions_counts_each_token_once_across_a_resume_and_a_fork(machine, program):
    def costly(command, output):
        return [Reply([Shell(command)], usage=Usage(output=output, thinking=output // 2))]

    init(machine, "--harness", program.harness)
    program.run(machine, costly("echo a", 10_000))
    [first] = listed(machine)
    assert first["tokens"] == {"input": 400, "output": 10_050, "cache_read": 6000, "cache_write": 0}
    assert first["usd"] == pytest.approx((400 * 3 + 10_050 * 15 + 6000 * 0.3) / 1e6, abs=1e-4)
    id = first["session"]
    program.run(machine, costly("echo b", 20_000), args=["--session", id])
    fork = ["--session", id, "--fork"] if program is OPENCODE else ["--fork", id]
    program.run(machine, costly("echo c", 5000), args=fork)
    found = {row["session"] == id: (row["tokens"]["output"], row["watched"]) for row in listed(machine)}
    assert found == {True: (30_100, True), False: (5050, True)}


@both
def test_a_spent_budget_refuses_the_next_prompt(machine, program):
    init(machine, "--unattended", "--harness", program.harness)
    machine.configure(preset="unattended", budget={"sessionUsd": 1})
    program.run(machine, [Reply([errand], usage=Usage(output=70_000)) for errand in errands(5)])
    run = program.run(machine, errands(1), args=["--continue"])
    assert (run.requests, "$1.00 budget" in run.stderr) == ([], True), run


@both
def test_a_run_outlasts_a_slow_first_call_and_ends_at_its_cap(machine, program):
    if program is OPENCODE:  # Pi gets the plugin from the run
        init(machine, "--harness", "opencode")
    steps = [Shell("sleep 4"), *(Reply([errand], usage=Usage(output=20_000)) for errand in errands(20))]
    run = program.run(machine, steps, prefix=[*RUN, "--max-usd", "1", "--"])
    assert (run.returncode, "$1.00 budget" in run.stderr, len(run.requests) <= 7) == (3, True, True), run


def test_doctor_and_pi_agree_on_trust(machine, monkeypatch):
    monkeypatch.setattr(PI, "trust", ())
    init(machine, "--unattended", "--harness", "pi")
    PI.run(machine, loop(machine, 4))
    assert (actions(machine), "does not trust" in machine.breaker("doctor").stdout) == ([], True)
    put(machine.home / ".pi/agent/trust.json", {str(machine.root): True})
    PI.run(machine, loop(machine, 4))
    assert (actions(machine), machine.breaker("doctor").returncode) == (["deny"], 0)


@pytest.mark.parametrize(
    ("rules", "on"), [(["-extensions/breaker.js"], False), (["!*.js", "+./extensions/breaker.js"], True)]
)
def test_doctor_and_pi_agree_on_a_switched_off_extension(machine, rules, on):
    put(machine.home / ".pi/agent/trust.json", {str(machine.project): True})
    init(machine, "--harness", "pi")
    put(machine.project / ".pi/settings.json", {"extensions": rules})
    assert (machine.breaker("doctor").returncode == 0) == on
    PI.run(machine, ["Hello."])
    assert listed(machine)[0]["watched"] == on


def test_a_pi_session_from_before_init_is_listed_and_replayed(machine):
    PI.run(machine, loop(machine, 5))
    [row] = listed(machine)
    assert (row["calls"], row["watched"], row["tokens"]["output"]) == (5, False, 300)
    [path] = machine.home.glob(".pi/agent/sessions/*/*.jsonl")
    assert "D2" in machine.breaker("replay", "--preset", "unattended", path).stdout


@both
@needs_tmux
def test_in_the_terminal_ui_a_halt_is_shown_and_a_prompt_clears_it(machine, program):
    init(machine, "--unattended", "--harness", program.harness)
    with terminal_ui(machine, program, [*loop(machine, 6), "Going on."]) as (terminal, _):
        terminal.enter(PROMPT)
        terminal.wait_for("breaker halted the turn")
        terminal.enter("Try something else.")
        terminal.wait_for("Going on.")
    assert (laps(machine), actions(machine)) == (3, ["deny", "deny", "halt"])


@needs_tmux
def test_pi_restores_a_handoff_in_a_new_session(machine):
    steps = [*tire_and_hand_off(machine, PI), "Saved it.", "Going on."]
    with terminal_ui(machine, PI, steps) as (terminal, model):
        terminal.enter(PROMPT)
        terminal.wait_for("Saved it.")
        terminal.enter("/new")
        terminal.wait_until(lambda screen: "Saved it." not in screen)
        terminal.enter("Go on.")
        terminal.wait_for("Going on.")
    fresh = model.all_requests[-1]
    assert fresh.count(HANDOFF) == 1 and fresh.holds(PROMPT) and not fresh.holds(MARKER)
