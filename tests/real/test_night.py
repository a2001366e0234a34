"""What holds across sessions, on the real programs."""

import json
import time

import pytest

from tests.real.programs import CLAUDE, CODEX, KEY
from tests.real.steps import Reply, Shell, Usage
from tests.real.test_plugins import HANDOFF, install, write_handoff
from tests.real.work import actions, errands, init, laps, loop

pytestmark = pytest.mark.real
SUBSCRIBER = {"ANTHROPIC_API_KEY": "", "CLAUDE_CODE_OAUTH_TOKEN": KEY}
both = pytest.mark.parametrize("program", [CLAUDE, CODEX], ids=str)


def plan_headers(program, percent):
    resets = int(time.time()) + 7200
    if program is CODEX:
        window = {"used-percent": percent, "window-minutes": 10080, "reset-at": resets}
        return {f"x-codex-secondary-{name}": value for name, value in window.items()}
    window = {"status": "allowed", "7d-utilization": percent / 100, "7d-reset": resets}
    return {f"anthropic-ratelimit-unified-{name}": value for name, value in window.items()}


def test_the_days_cap_covers_both_harnesses_and_sends_one_notice(machine):
    init(machine, "--unattended", "--harness", "claude", "--harness", "codex")
    inbox = machine.root / "inbox"
    machine.configure_user(budget={"dayUsd": 1}, notify={"command": f"cat >> '{inbox}'"})
    assert len(CODEX.run(machine, [Reply(text="Done.", usage=Usage(output=20_000))]).requests) == 1
    dime = Usage(input=0, output=0, cache_read=500_000)
    assert len(CLAUDE.run(machine, [Reply([step], usage=dime) for step in errands(20)]).requests) in (4, 5)
    assert [len(program.run(machine, errands(3)).requests) for program in (CLAUDE, CODEX)] == [0, 0]
    (notice,) = map(json.loads, inbox.read_text().splitlines())
    assert "in the last 24 hours" in notice["reason"]


@both
def test_at_the_plans_limit_the_agent_hands_off_and_stops(machine, program):
    install(program, machine)
    machine.configure(preset="unattended", budget={"planPct": 80})
    uses = iter([65, 70, 75, *[85] * 20])

    def step(request):
        is_asked = request.holds("Write a handoff now") and not list(machine.state.glob("handoffs/*.md"))
        call = write_handoff(request) if is_asked else Shell(f"echo {time.time()} | tee -a laps")
        return Reply([call], delay=0.3, headers=plan_headers(program, next(uses)))

    program.run(machine, [step] * 10, env=SUBSCRIBER if program is CLAUDE else {})
    assert laps(machine) in (3, 4) and actions(machine)[-1] == "halt"
    assert [path.read_text() for path in machine.state.glob("handoffs/*.md")] == [HANDOFF]
    assert "85%" in machine.breaker("status").stdout


@both
def test_a_shell_loop_that_keeps_failing_is_stopped_after_five_sessions(machine, program):
    machine.git("init", "-q")
    (machine.project / ".gitignore").write_text("laps\n")
    init(machine, "--unattended", "--harness", program.harness)
    runs = [program.run(machine, [*loop(machine, 1), "It failed."]) for _ in range(6)]
    assert [len(run.requests) for run in runs] == [2, 2, 2, 2, 2, 0]
    assert actions(machine) == ["warn", "halt"]


@both
def test_allow_typed_as_a_prompt_makes_no_request_and_lets_the_call_run(machine, program):
    init(machine, "--unattended", "--harness", program.harness)
    program.run(machine, loop(machine, 6))
    assert (laps(machine), actions(machine)[-1]) == (3, "halt")
    typed = program.run(machine, errands(1), prompt="breaker allow")
    assert not typed.requests
    assert "deploy.sh" in machine.breaker("allow", "--list").stdout
    program.run(machine, loop(machine, 8))
    assert laps(machine) == 11
