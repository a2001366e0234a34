"""reset, pause and resume, judged by what the hook does next."""

import pytest

from tests.support.screens import FIRST, SECOND, loop


@pytest.fixture(autouse=True)
def brake(machine):
    machine.configure(preset="unattended", budget={"sessionUsd": 1})


def overspend(agent):
    agent.spend(output_tokens=100_000)
    assert agent.bash("ls").denied
    return agent


def test_screens(cli, snapshot):
    commands = [["reset"], ["resume"], ["pause"], ["pause", "1h30m", "--session", "3f"], ["status"]]
    commands += [["resume", "--session", "3f"], ["resume"], ["resume", "--session", "3f"]]
    screens = [cli("reset")]
    overspend(cli.session())
    assert "\n".join(screens + [cli.stable(*command) for command in commands]) == snapshot


def test_reset_picks_the_tripped_session_and_not_the_latest(cli):
    tripped = overspend(cli.session(FIRST))
    cli.session(SECOND).bash("ls")
    assert FIRST in cli("reset")
    assert not tripped.bash("pwd").denied


def test_reset_does_not_guess_between_two(cli):
    first, second = overspend(cli.session(FIRST)), overspend(cli.session(SECOND))
    assert "3f2a9c1e, 77aa0b12" in cli("reset", status=1)
    cli("reset", "77")
    assert first.bash("pwd").denied
    assert not second.bash("pwd").denied


def test_reset_lifts_a_halt(cli):
    assert loop(agent := cli.session()).halted
    cli("reset", "--session", "3f")
    assert not agent.bash("npm test").denied


def test_a_pause_runs_out(cli):
    agent = overspend(cli.session())
    cli("pause", "30m")
    cli.now += 1799
    assert not loop(agent)
    cli.now += 2
    assert agent.bash("pwd").denied
    assert "Paused" not in cli("status")


def test_a_pause_of_one_session_leaves_the_other_guarded(cli):
    first, second = overspend(cli.session(FIRST)), overspend(cli.session(SECOND))
    cli("pause", "--session", "3f")
    assert not first.bash("pwd").denied
    assert second.bash("pwd").denied
    cli("resume")
    assert first.bash("whoami").denied


@pytest.mark.parametrize("args", [["soon"], ["30"], ["0m"], ["--session", ""], ["--session", "zz"]])
def test_a_mistyped_pause_pauses_nothing(cli, args):
    agent = overspend(cli.session())
    cli("pause", *args, status=1)
    assert agent.bash("pwd").denied
