"""Advice by price, on the real programs."""

import json
import re
import shutil
import sys
import time

import pytest

from breaker.model.times import format_time
from tests.real.driver import PROMPT
from tests.real.programs import CLAUDE, CODEX
from tests.real.steps import Reply, Shell, Usage, Write
from tests.real.terminal import terminal_ui
from tests.real.test_plugins import install
from tests.real.work import errands, init
from tests.support.tired import HANDOFF, named_path

pytestmark = pytest.mark.real
both = pytest.mark.parametrize("program", [CLAUDE, CODEX], ids=str)
needs_tmux = pytest.mark.skipif(not shutil.which("tmux"), reason="needs tmux")

LARGE = Usage(cache_read=150_000)
DEAR = {"input": 10, "output": 50, "cacheRead": 2}


def set_up(machine, program):
    init(machine, "--harness", program.harness)
    machine.configure(prices={program.model: DEAR})


def grow():
    first, *later = errands(5)
    return [first, *(Reply([errand], usage=LARGE) for errand in later)]


def hand_off(request):
    return Write(named_path(json.dumps(request.body)), HANDOFF)


@needs_tmux
@both
def test_the_person_sees_the_price_and_what_to_type_works(machine, program):
    set_up(machine, program)
    steps = [
        *grow(),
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
        if program is CODEX:  # it refuses /clear until the turn's last hook is done
            terminal.wait_until(lambda screen: screen.count("Worked for") == 2)
        terminal.enter("/clear")
        terminal.wait_until(lambda screen: "Saved it." not in screen)
        terminal.enter("Go on.")
        terminal.wait_for("Going on.")
    requests = [request for request in model.all_requests if request.lane == "main"]
    assert requests[-1].count(HANDOFF) == 1
    assert not any(request.holds("each request costs") for request in requests)


@needs_tmux
@both
def test_the_person_hears_of_an_expired_cache_and_of_one_that_keeps_missing(machine, program):
    program.run(machine, [Reply(text="Good night.", usage=LARGE)])
    (transcript,) = [
        *machine.home.glob(".claude/projects/*/*.jsonl"),
        *machine.home.glob(".codex/sessions/**/*.jsonl"),
    ]
    earlier = f'"timestamp":"{format_time(time.time() - 65 * 60)}"'
    transcript.write_text(re.sub(r'"timestamp":"[^"]+"', earlier, transcript.read_text()))
    set_up(machine, program)
    missed = Usage(input=151_000, cache_read=0)
    steps = [*(Reply([errand], usage=missed) for errand in errands(5)), "All done."]
    resume = "--resume" if program is CLAUDE else "resume"
    with terminal_ui(machine, program, steps, resume, transcript.stem[-36:]) as (terminal, model):
        terminal.enter("Good morning.")
        terminal.wait_for("150k tokens of context have likely left the cache")
        terminal.wait_for("requests missed a cache that was only minutes old")
        terminal.wait_for("All done.")
    assert not any(
        request.holds("left the cache") or request.holds("missed a cache") for request in model.all_requests
    )


@both
def test_under_run_until_the_next_round_goes_on_from_the_handoff(machine, program):
    set_up(machine, program)
    steps = [*grow(), hand_off, "Saved it.", Shell("touch finished")]
    prefix = [sys.executable, "-m", "breaker", "run", "--until", "test -e finished", "--"]
    run = program.run(machine, steps, prefix=prefix)
    assert run.returncode == 0 and "Round 2" in run.stderr, run
    assert_went_on_afresh(run)


def test_auto_mode_goes_on_from_the_handoff(machine):
    install(CLAUDE, machine)
    machine.configure(fatigue={"mode": "auto"}, prices={CLAUDE.model: DEAR})
    assert_went_on_afresh(CLAUDE.run(machine, [*grow(), hand_off, "Saved it.", Shell("touch finished")]))
    assert (machine.project / "finished").exists()


def assert_went_on_afresh(run):
    last_of_old, *_, last = run.requests[-3:]
    assert last_of_old.count("write a handoff and end your turn") == 1
    assert last.count(HANDOFF) == 1 and not last.holds("finding 1")
