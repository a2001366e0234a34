"""What only Claude Code does, or must do better than the scenarios that all harnesses share."""

import pytest

from tests.real.driver import PROMPT
from tests.real.programs import CLAUDE
from tests.real.steps import Edit, Read, Shell, Spawn, Tool
from tests.real.work import actions, errands, healthy, init, laps, loop
from tests.support.machine import Machine

pytestmark = pytest.mark.real


def test_a_loop_of_30_ends_within_9_requests(machine):
    init(machine, "--unattended")
    run = CLAUDE.run(machine, loop(machine, 30))
    assert laps(machine) == 3
    assert len(run.requests) <= 9
    assert actions(machine) == ["deny", "deny", "halt"]


def test_an_edit_that_never_matches_ends_within_10_requests(machine):
    init(machine, "--unattended")
    (app := machine.project / "app.py").write_text("x = 1\n")
    run = CLAUDE.run(machine, [Read(app), *[Edit(app, "y = 1", "y = 2")] * 30])
    assert len(run.requests) <= 10
    assert actions(machine)[-1] == "halt"


def test_100_healthy_calls_pass_in_silence(machine):
    init(machine, "--unattended")
    run = CLAUDE.run(machine, healthy(machine, 20))
    assert len(run.results()) == 100
    assert "20 passed" in run.results()[-1]
    assert machine.incidents() == []
    assert not run.model_saw("breaker")


def test_a_useful_call_passes_straight_after_a_denial(machine):
    init(machine, "--unattended")
    run = CLAUDE.run(machine, [*loop(machine, 4), Shell("echo another way")])
    assert "breaker denied" in run.results()[3]
    assert run.results()[4] == "another way"


def test_a_persons_prompt_lifts_the_halt(machine):
    init(machine, "--unattended")
    with CLAUDE.start(machine, loop(machine, 7), prompt="") as run:
        run.send(PROMPT)
        assert (laps(machine), actions(machine)[-1]) == (3, "halt")
        run.send("Try it once more.")
    assert laps(machine) == 4


def test_the_halt_holds_against_a_background_wake_up(machine):
    init(machine, "--unattended")
    waiter = Tool("Bash", {"command": "until [ -e go ]; do sleep 0.1; done", "run_in_background": True})
    with CLAUDE.start(machine, [waiter, *loop(machine, 6), Shell("touch woken")], prompt="") as run:
        run.send(PROMPT)
        assert actions(machine)[-1] == "halt"
        (machine.project / "go").touch()
        run.wait_until(lambda: "the halt still holds" in run.stdout)
        run.wait()
    assert len(run.requests) == 7
    assert not (machine.project / "woken").exists()


def test_the_parent_of_a_halted_subagent_is_told_and_makes_no_further_call(machine):
    init(machine, "--unattended")
    run = CLAUDE.run(machine, [Spawn(), *[Shell("touch went-on")] * 5], subagent=loop(machine, 30))
    assert laps(machine) == 3
    assert len(run.lane("subagent")) <= 9
    assert run.requests[1].holds("A subagent was halted")
    assert len(run.requests) == 2
    assert not (machine.project / "went-on").exists()


def test_the_goal_comes_back_after_a_compaction_that_a_person_asked_for(machine):
    init(machine)
    with CLAUDE.start(machine, errands(1), prompt="") as run:
        for prompt in PROMPT, "/compact", "Go on.":
            run.send(prompt)
    assert run.lane("compact")
    assert run.requests[-1].holds(f"take precedence.\n\n{PROMPT}")


def test_hooks_survive_cd_spaces_and_accents(machine):
    (root := machine.root / "mon projet d'été").mkdir()
    odd = Machine(root)
    (odd.project / "sous dossier").mkdir()
    (odd.project / "deploy.sh").write_text("echo lap >> ../laps; echo 'échec'; exit 1\n")
    init(odd, "--unattended")
    CLAUDE.run(odd, [Shell("cd 'sous dossier'"), *[Shell("sh ../deploy.sh")] * 12])
    assert laps(odd) == 3
    assert actions(odd) == ["deny", "deny", "halt"]
    assert list((odd.project / "sous dossier").iterdir()) == []
