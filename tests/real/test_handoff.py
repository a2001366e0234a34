"""From a nudge to a handoff to a fresh context, on the real programs."""

import json
import shutil

import pytest

from tests.real import pinned
from tests.real.driver import PROMPT
from tests.real.programs import CLAUDE, CODEX, CODEX_CODE_MODE, GEMINI
from tests.real.server import ScriptedModel
from tests.real.steps import Reply, Shell, Usage, Write
from tests.real.terminal import Terminal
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


@pytest.mark.skipif(not shutil.which("tmux"), reason="needs tmux")
@pytest.mark.parametrize("program", [CODEX, GEMINI], ids=str)
def test_it_is_restored_after_a_clear_in_the_terminal_ui(machine, program):
    steps = [*tire_and_hand_off(machine, program), "Saved it.", "Going on."]
    with ScriptedModel(program.wire, program.translate, steps) as model:
        env = program.environment(machine, model.url) | {"TERM": "xterm-256color"}
        options = ["--yolo"]
        if program is CODEX:
            trusted = f'[projects."{machine.project}"]\ntrust_level = "trusted"\n'
            (machine.home / ".codex" / "config.toml").write_text(trusted)
            options = ["--profile", "scripted", "--sandbox", "workspace-write", program.trust[1]]
        argv = [pinned.binary(program.harness), "--model", program.model, *options]
        with Terminal(machine, argv, env) as terminal:
            if program is CODEX:
                terminal.wait_for("Use existing model")
                terminal.tmux("send-keys", "Down", "Enter")
            terminal.wait_for("? for shortcuts")
            terminal.enter(PROMPT)
            terminal.wait_for("Saved it.")
            terminal.enter("/clear")
            terminal.wait_until(lambda screen: "Saved it." not in screen and "? for shortcuts" in screen)
            terminal.enter("Go on.")
            terminal.wait_for("Going on.")
            terminal.wait_for("breaker restored the handoff")
    fresh = [request for request in model.all_requests if request.lane == "main"][-1]
    assert fresh.count(HANDOFF) == 1 and fresh.holds(PROMPT) and not fresh.holds(MARKER)


def test_gemini_goes_on_unaided_in_auto_mode(machine):
    steps = [*tire_and_hand_off(machine, GEMINI, mode="auto"), "Saved.", Shell("touch went-on")]
    run = GEMINI.run(machine, steps)
    fresh = run.requests[-2]
    assert fresh.count(HANDOFF) == 1 and fresh.holds(PROMPT) and not fresh.holds(MARKER)
    assert (machine.project / "went-on").exists()
