import os

import pytest

from breaker import session as live
from breaker.model.events import Inherited
from breaker.model.request import Request
from breaker.store import checkpoints, logs
from tests.support.screens import FIRST, SECOND, loop


def test_a_new_folder_is_left_as_it_is(cli, machine, snapshot):
    assert cli.stable("status") == snapshot
    assert os.listdir(machine.project) == []


def test_the_morning_after_a_halt(cli, machine, snapshot):
    cli("init", "--unattended")
    agent = cli.session()
    agent.spend(input_tokens=20_000, output_tokens=9_000, cache_read_input_tokens=70_000)
    loop(agent)
    agent.send("SessionEnd", reason="other")
    for handoff in (machine.state / "handoffs").iterdir():
        os.utime(handoff, (cli.now, cli.now))
    cli.now += 8 * 3600
    assert cli.stable("status") == snapshot


def test_hooks_go_from_never_ran_to_last_ran(cli):
    cli("init")
    assert "claude: installed, never ran" in cli.flat("status")
    cli.session()
    cli.now += 180
    cli("reset")  # writes to the journal, but is no hook
    assert "claude: installed for the project, last ran 3 minutes ago" in cli.flat("status")


def test_a_teammate_who_lacks_breaker_is_told_so(cli, machine):
    cli("init")
    (machine.home / ".local").rename(machine.home / "gone")
    assert "not set up on this machine: run `breaker init`" in cli.flat("status")


def test_an_unknown_model_is_unpriced_and_not_free(cli):
    agent = cli.session(model="our-own-model")
    agent.spend(input_tokens=50_000, output_tokens=1000)
    agent.stop()
    screen = cli.flat("status")
    assert "unpriced: our-own-model" in screen
    assert "$0.55 of $300.00 at list and cautious prices" in screen
    agent.model = "claude-opus-5-6"
    agent.spend(output_tokens=100_000)
    agent.stop()
    assert "$2.55 of $300.00" in cli.flat("status")


def test_no_token_counts_are_not_zero_dollars(cli):
    cli.session().bash("ls")
    assert "$0" not in cli("status")


@pytest.mark.parametrize(
    ("config", "expected"),
    [
        ({"mode": "brake", "budget": {"sessionUsd": 1}}, "every call is denied"),
        ({"budget": {"sessionUsd": 1}}, "over budget, which warn mode allows"),
        ({"budget": {"sessionUsd": 8}}, "$2.00 of $8.00 at list prices (25%)"),
        ({"budget": {"sessionUsd": None}}, "$2.00 at list prices (no budget)"),
        ({"enabled": {"D5": False}}, "100k tokens (no budget)"),
    ],
)
def test_burn_against_the_budgets(cli, machine, config, expected):
    machine.configure(**config)
    agent = cli.session()
    agent.spend(output_tokens=100_000)
    agent.stop()
    assert expected in cli.flat("status")


def test_a_bad_config_is_named_and_the_rest_still_shows(cli, machine):
    cli.session()
    machine.configure(budget={"sesionUsd": 5})
    screen = cli.flat("status")
    assert "'budget.sesionUsd'. The nearest valid one is budget.sessionUsd" in screen
    assert "Make the importer accept CSV files." in screen


@pytest.mark.hook_errors
def test_hook_errors_show_once_each_and_for_a_week(cli, machine):
    for session in FIRST, SECOND:
        logs.add_error(machine.project, "claude", session, OSError("disk full"), cli.now)
    assert cli.flat("status").count("a hook failed open: OSError: disk full") == 1
    cli.now += 8 * 86400
    assert "disk full" not in cli.flat("status")


def test_a_goal_that_cannot_be_read_costs_only_its_own_row(cli, machine):
    cli.session()
    (machine.state / "goal.md").write_bytes(b"caf\xe9")
    screen = cli.flat("status")
    assert "Save it as UTF-8" in screen
    assert "Circuit clear" in screen


def test_one_session_of_several(cli, machine):
    machine.configure(preset="unattended")
    loop(cli.session(FIRST), 4)
    cli.session(SECOND, "Write the release notes for 2.0.")
    assert "1 denial with no progress since" in cli.flat("status", "--session", "3f")
    other = cli.flat("status", "--session", "77")
    assert "Write the release notes" in other
    assert "Incidents none" in other
    assert "No session's id starts with 'zz'" in cli.flat("status", "--session", "zz", status=1)


def test_damaged_journals(cli, machine):
    cli.session().bash("ls")
    (journal,) = (machine.state / "sessions").glob("*.jsonl")
    checkpoint = checkpoints.path_of(machine.project, journal.stem)
    checkpoint.unlink()
    journal.write_bytes(journal.read_bytes()[20:])
    assert "claude 3f2a9c1e · claude-opus-5-6 · 1 call" in cli.flat("status")
    journal.write_bytes(journal.read_bytes() + b'{"@":"Attempted","at":"noon"}\n')
    assert "claude 3f2a9c1e · claude-opus-5-6 · 1 call" in cli.flat("status")


def test_fatigue_shows_its_evidence(cli, machine):
    machine.configure(fatigue={"kneeTokens": 50_000})
    agent = cli.session()
    agent.spend(input_tokens=100_000)
    for number in range(2):
        agent.bash(f"./step{number}", f"Exit code 1\nno step {number}")
    expected = "score 0.40 · context 100k · knee 50k (configured) 2 failed calls in the last 2 calls"
    assert expected in cli.flat("status")


def test_what_an_automatic_restart_carried_over_is_not_called_a_reset(cli, machine):
    agent = cli.session()
    carried = Inherited(at=cli.now, session=SECOND, restarts=1, tokens=50_000, usd=2.5)
    request = Request(harness="claude", session=FIRST, folder=str(machine.project), events=[carried])
    live.handle(machine.project, request, cli.now)
    agent.spend(output_tokens=100_000)
    agent.stop()
    screen = cli.flat("status")
    assert "$4.50 of $300.00" in screen and "last reset" not in screen
    assert "including 50k tokens ($2.50) from before an automatic restart" in screen
