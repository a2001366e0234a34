"""What only a terminal UI shows or does."""

import shutil

import pytest

from tests.real.driver import PROMPT
from tests.real.programs import CLAUDE, CODEX, GEMINI
from tests.real.terminal import terminal_ui
from tests.real.test_handoff import MARKER, tire_and_hand_off
from tests.real.work import init, laps, loop
from tests.support.tired import HANDOFF

pytestmark = [pytest.mark.real, pytest.mark.skipif(not shutil.which("tmux"), reason="needs tmux")]


@pytest.mark.parametrize("program", [CLAUDE, CODEX, GEMINI], ids=str)
def test_the_person_sees_a_warning(machine, program):
    init(machine, "--harness", program.harness)
    with terminal_ui(machine, program, [*loop(machine, 5), "Giving up."]) as (terminal, _):
        terminal.enter(PROMPT)
        terminal.wait_for("Giving up.")
        screen = terminal.tmux("capture-pane", "-p", "-S", "-")
    assert "breaker warning" in screen and laps(machine) == 5


@pytest.mark.parametrize("program", [CODEX, GEMINI], ids=str)
def test_a_handoff_is_restored_after_a_clear(machine, program):
    steps = [*tire_and_hand_off(machine, program), "Saved it.", "Going on."]
    with terminal_ui(machine, program, steps) as (terminal, model):
        terminal.enter(PROMPT)
        terminal.wait_for("Saved it.")
        terminal.enter("/clear")
        terminal.wait_until(lambda screen: "Saved it." not in screen and "? for shortcuts" in screen)
        terminal.enter("Go on.")
        terminal.wait_for("Going on.")
        terminal.wait_for("breaker restored the handoff")
    fresh = [request for request in model.all_requests if request.lane == "main"][-1]
    assert fresh.count(HANDOFF) == 1 and fresh.holds(PROMPT) and not fresh.holds(MARKER)
