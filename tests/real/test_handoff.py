"""From a nudge to a handoff to a fresh context, on the real programs."""

import json

import pytest

from tests.real.driver import PROMPT
from tests.real.programs import CLAUDE, CODEX, CODEX_CODE_MODE, GEMINI
from tests.real.steps import Reply, Shell, Usage, Write
from tests.real.work import errands, init
from tests.support.tired import HANDOFF, named_path

pytestmark = pytest.mark.real

WORDS = "alder birch cedar elm fir hazel larch maple oak pine rowan willow"
MARKER = "alder is missing"


def tire_and_hand_off(machine, program, text=HANDOFF, **fatigue):
    """The model learns the file's name from the nudge alone."""
    init(machine, "--harness", program.harness)
    machine.configure(fatigue={"kneeTokens": 50_000, **fatigue})
    failures = [Shell(f"echo {word} is missing; exit 1") for word in WORDS.split()]
    return [
        *(Reply([failure], usage=Usage(cache_read=60_000)) for failure in failures),
        lambda request: Write(named_path(json.dumps(request.body)), text),
    ]


def test_claude_restores_a_handoff_of_19000_characters_after_a_clear(machine):
    notes = [f"- note {number}: " + "detail " * 12 + "end" for number in range(180)]
    steps = tire_and_hand_off(machine, CLAUDE, "\n".join([HANDOFF, *notes]))
    with CLAUDE.start(machine, steps, prompt="") as run:
        for prompt in PROMPT, "/clear":
            run.send(prompt)
        first = len(run.requests)
        run.send("Go on.")
    fresh = run.requests[first]
    assert fresh.count(HANDOFF) == 1 and all(map(fresh.holds, notes))
    assert fresh.holds(PROMPT) and not fresh.holds(MARKER)
    assert machine.incidents() == []


@pytest.mark.parametrize("program", [CLAUDE, CODEX, CODEX_CODE_MODE], ids=str)
def test_it_is_restored_after_a_compaction_in_mid_turn(machine, program):
    full, *later = errands(3)
    steps = [*tire_and_hand_off(machine, program), Reply([full], usage=Usage(cache_read=990_000)), *later]
    run = program.run(machine, steps)
    assert run.lane("compact")
    assert run.requests[-1].count(f"ago):\n\n{HANDOFF}") == 1


def test_gemini_goes_on_unaided_in_auto_mode(machine):
    steps = [*tire_and_hand_off(machine, GEMINI, mode="auto"), "Saved.", Shell("touch went-on")]
    run = GEMINI.run(machine, steps)
    fresh = run.requests[-2]
    assert fresh.count(HANDOFF) == 1 and fresh.holds(PROMPT) and not fresh.holds(MARKER)
    assert (machine.project / "went-on").exists()
