"""Advice by price, on the real programs."""

import json
import shutil

import pytest

from tests.real.driver import PROMPT
from tests.real.programs import CLAUDE, CODEX
from tests.real.steps import Reply, Usage, Write
from tests.real.terminal import terminal_ui
from tests.real.work import errands, init
from tests.support.tired import HANDOFF, named_path

pytestmark = [pytest.mark.real, pytest.mark.parametrize("program", [CLAUDE, CODEX], ids=str)]

LARGE = Usage(cache_read=150_000)
DEAR = {"input": 10, "output": 50, "cacheRead": 2}


def grow(machine, program):
    init(machine, "--harness", program.harness)
    machine.configure(prices={program.model: DEAR})
    first, *later = errands(4)
    return [first, *(Reply([errand], usage=LARGE) for errand in later)]


def hand_off(request):
    return Write(named_path(json.dumps(request.body)), HANDOFF)


@pytest.mark.skipif(not shutil.which("tmux"), reason="needs tmux")
def test_the_person_sees_the_price_and_what_to_type_works(machine, program):
    steps = [
        *grow(machine, program),
        Reply(text="All done.", usage=LARGE),
        hand_off,
        "Saved it.",
        "Going on.",
    ]
    with terminal_ui(machine, program, steps) as (terminal, model):
        terminal.enter(PROMPT)
        terminal.wait_for("breaker: each request costs about $0.32")
        terminal.enter("write a handoff")
        terminal.wait_for("Saved it.")
        terminal.enter("/clear")
        terminal.wait_until(lambda screen: "Saved it." not in screen)
        terminal.enter("Go on.")
        terminal.wait_for("Going on.")
    requests = [request for request in model.all_requests if request.lane == "main"]
    assert requests[-1].count(HANDOFF) == 1
    assert not any(request.holds("each request costs") for request in requests)


def test_under_run_until_the_agent_is_asked(machine, program):
    steps = grow(machine, program)
    run = program.run(machine, [*steps, hand_off, "Saved it."], env={"BREAKER_RUN_UNTIL": "1"})
    assert run.requests[-1].count("write a handoff and end your turn") == 1
    assert [path.read_text().strip() for path in (machine.state / "handoffs").glob("*.md")] == [HANDOFF]
