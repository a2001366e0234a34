"""`breaker run` around the real programs."""

import json
import sys

import psutil
import pytest

from tests.real import work
from tests.real.programs import ALL, CLAUDE, CODEX, CODEX_CODE_MODE, COPILOT, GEMINI
from tests.real.steps import Reply, Shell, Spawn, Usage

pytestmark = pytest.mark.real

RUN = [sys.executable, "-m", "breaker", "run"]
# Gemini CLI ends a run itself at five calls that are equal to the letter.
LOOP = [Shell("echo broken; exit 1", f"Attempt {number}") for number in range(60)]


def supervised(program, machine, steps, *options, **more):
    """In a project that is set up in warn mode, so a brake shows that the run's variables reach the hooks."""
    assert machine.breaker("init", "--harness", program.harness).returncode == 0
    prefix = [*RUN, *options, "--"]
    return program.run(machine, steps, prefix=prefix, **more)


def left_behind(machine):
    processes = psutil.process_iter(["cwd", "cmdline"])
    return [
        each.info["cmdline"] for each in processes if (each.info["cwd"] or "").startswith(str(machine.root))
    ]


@pytest.fixture(autouse=True)
def outside_the_project(machine, monkeypatch):
    monkeypatch.chdir(machine.root.parent)


@pytest.mark.parametrize("program", ALL, ids=str)
def test_an_agent_that_ignores_denials_is_ended(program, machine):
    run = supervised(program, machine, [Shell("setsid sleep 200 >/dev/null 2>&1 &"), *LOOP])
    assert run.returncode == 3, run
    assert len(run.requests) <= 12, run
    assert "halted this turn" in run.stderr
    assert left_behind(machine) == []


@pytest.mark.parametrize("program", [CLAUDE, CODEX], ids=str)
def test_healthy_work_ends_as_it_would_alone(program, machine):
    run = supervised(
        program, machine, [Shell(f"basename step-{number}") for number in range(5)] + ["All done."]
    )
    assert (run.returncode, run.stdout.strip()) == (0, "All done."), run
    assert "breaker:" not in run.stderr


@pytest.mark.parametrize("program", [CLAUDE, CODEX], ids=str)
def test_max_usd_ends_work_that_does_not_loop(program, machine):
    steps = [Reply([Shell(f"basename step-{number}")], usage=Usage(output=20_000)) for number in range(30)]
    run = supervised(program, machine, steps, "--max-usd", "1")
    assert run.returncode == 3, run
    assert "$1.00 budget" in run.stderr
    assert len(run.requests) <= 12


@pytest.mark.parametrize("program", [CLAUDE, CODEX], ids=str)
def test_a_silent_model_is_a_stall_and_a_slow_tool_is_not(program, machine):
    steps = [Shell("sleep 8; echo slept"), Reply([Shell("ls")], delay=60)]
    run = supervised(program, machine, steps, "--stall", "0.1")
    assert run.returncode == 3, run
    assert "stalled" in run.stderr
    assert "slept" in run.results()[0]
    assert left_behind(machine) == []


@pytest.mark.parametrize("program", [CLAUDE, CODEX], ids=str)
def test_a_halt_spares_the_healthy_session_of_the_same_script(program, machine):
    """The healthy one is in a call, which lasts until the looping one has been ended."""
    waits = Shell("touch waiting; until [ -e ended ]; do sleep 0.1; done; echo carried on")
    first_steps, loop = [waits], iter(LOOP)

    def step(request):
        if first_steps:
            return first_steps.pop()
        return "Healthy to the end." if request.holds("touch waiting") else next(loop)

    assert machine.breaker("init", "--harness", program.harness).returncode == 0
    script = '"$0" "$@" & until [ -e waiting ]; do sleep 0.1; done; "$0" "$@"; touch ended; wait'
    run = program.run(machine, [step] * 60, prefix=[*RUN, "--", "sh", "-c", script])
    assert (run.returncode, "Healthy to the end." in run.stdout) == (3, True), run
    assert len(run.requests) <= 12
    assert left_behind(machine) == []


@pytest.mark.parametrize("program", [CLAUDE, CODEX], ids=str)
def test_installed_hooks_and_the_runs_own_count_a_call_once(program, machine):
    assert supervised(program, machine, work.errands(3)).returncode == 0
    assert work.results(machine) == ["ok"] * 3


@pytest.mark.parametrize("program", [CLAUDE, CODEX], ids=str)
def test_the_cap_ends_a_script_of_cheap_sessions_with_an_incident_and_a_handoff(program, machine):
    assert machine.breaker("init", "--harness", program.harness).returncode == 0
    script = 'for n in 1 2 3 4 5 6 7 8 9; do "$0" "$@"; done; touch went-on'
    prefix = [*RUN, "--max-usd", "1", "--", "sh", "-c", script]
    session = [Reply([Shell("sleep 0.5")], usage=Usage(output=18_000)), "Done."]
    run = program.run(machine, session * 9, prefix=prefix)
    assert (run.returncode, (machine.project / "went-on").exists()) == (3, False), run
    assert len(run.requests) <= 7
    assert "halt" in work.actions(machine)
    assert list((machine.state / "handoffs").glob("*.md"))


@pytest.mark.parametrize("program", [CLAUDE, CODEX_CODE_MODE, GEMINI, COPILOT], ids=str)
def test_a_capped_run_with_a_subagent_is_not_taken_for_unprotected(program, machine):
    steps = [Spawn(), *program.join, Shell("sleep 4"), "All done."]
    run = supervised(program, machine, steps, "--max-usd", "5", subagent=work.errands(2))
    assert (run.returncode, "breaker:" in run.stderr) == (0, False), run
    assert run.lane("subagent")


def test_codex_is_ended_when_a_stop_hook_keeps_it_going_past_the_cap(machine):
    again = {"type": "command", "command": """echo '{"decision": "block", "reason": "Carry on."}'"""}
    (machine.home / ".codex").mkdir()
    (machine.home / ".codex/hooks.json").write_text(json.dumps({"hooks": {"Stop": [{"hooks": [again]}]}}))
    steps = [Reply(text=f"Lap {number}.", usage=Usage(output=10_000)) for number in range(60)]
    run = CODEX.run(machine, steps, prefix=[*RUN, "--max-usd", "1", "--"])
    assert (run.returncode, len(run.requests) <= 6) == (3, True), run
