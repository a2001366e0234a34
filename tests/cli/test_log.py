import json
import signal
import subprocess
import sys

import pytest

from tests.support.claude import ClaudeSession
from tests.support.screens import FIRST, SECOND, loop


@pytest.fixture
def night(cli, machine):
    """A halt in one session, and five hours later a budget advisory in another."""
    machine.configure(preset="unattended")
    loop(cli.session(FIRST))
    cli.now += 5 * 3600
    other = cli.session(SECOND)
    other.spend(cache_read_input_tokens=1_200_000_000)
    other.bash("ls")


def test_episodes_fold_and_show_their_evidence(cli, night, snapshot):
    assert cli.terminal("log") == snapshot


def test_empty_states(cli, machine):
    assert "No incidents in this project" in cli("log")
    assert cli("log", "--json") == ""
    loop(cli.session())
    assert "No incident matches" in cli("log", "--detector", "D6")


@pytest.mark.parametrize(
    ("args", "expected"),
    [
        ([], ["D2", "D2", "D2", "D5"]),
        (["--session", "3f2"], ["D2"] * 3),
        (["--detector", "d5"], ["D5"]),
        (["--detector", "repeated-failure", "--detector", "D5"], ["D2", "D2", "D2", "D5"]),
        (["--since", "1h"], ["D5"]),
        (["--since", "2026-03-01T09:00", "--session", "77"], ["D5"]),
        (["--limit", "2"], ["D2", "D5"]),
        (["--limit", "9" * 30], ["D2", "D2", "D2", "D5"]),
    ],
)
def test_filters_choose_the_same_for_json_and_for_people(cli, night, args, expected):
    assert [json.loads(line)["detector"] for line in cli("log", "--json", *args).splitlines()] == expected
    assert {code for code in ("D2", "D5") if code in cli("log", *args)} == set(expected)


def test_bad_filters_name_the_choices(cli):
    assert "D3 (no progress)" in cli("log", "--detector", "D9", status=1)
    assert "12h, 7d" in cli("log", "--since", "lunch", status=1)


def test_the_same_loop_after_a_halt_is_another_episode(cli, machine):
    machine.configure(preset="unattended")
    loop(agent := cli.session())
    agent.prompt("Try again, please.")
    loop(agent)
    assert cli("log").count("denied 2 times, halted") == 2


def test_damaged_lines_are_passed_over(cli, machine, night):
    before = cli("log")
    with (machine.state / "incidents.jsonl").open("ab") as log:
        log.write(b'[]\n{"time":1}\n\xff\n{"time":"x","session":1,"detector":2,"action":3,"call":"y"}\n{"ti')
    assert cli("log") == before


@pytest.mark.parametrize("episode", ["one", "{}"])
def test_a_long_log_says_that_there_is_more(cli, machine, night, episode):
    entry = machine.incidents()[0]
    lines = (json.dumps(entry | {"episode": episode.format(number)}) + "\n" for number in range(700))
    (machine.state / "incidents.jsonl").write_text("".join(lines))
    screen, whole = cli("log"), cli("log", "--limit", "0")
    assert "more incidents; --limit 0 shows all" in screen
    if episode == "one":
        assert "times or more" in screen
        assert "denied 700 times\n" in whole
    else:
        assert (screen.count("D2 "), whole.count("D2 ")) == (20, 700)


@pytest.mark.parametrize("form", [[], ["--json"]])
def test_follow_prints_into_a_pipe_as_things_happen(machine, form):
    machine.configure(preset="unattended")
    loop(ClaudeSession(machine, "earlier"), 4)
    argv = [sys.executable, "-m", "breaker", "log", "--follow", *form]
    with subprocess.Popen(argv, stdout=subprocess.PIPE, stderr=subprocess.PIPE, text=True) as follower:
        try:
            assert any("earlier" in line for line in follower.stdout)
            loop(ClaudeSession(machine, "later"), 4)
            assert any("later" in line for line in follower.stdout)
        finally:
            follower.send_signal(signal.SIGINT)
        assert "Traceback" not in follower.stderr.read()
