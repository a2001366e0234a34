"""Only a person loosens a limit."""

import json
import shlex
import sys

import pytest

from tests.support.screens import loop

AGENT = {"CLAUDECODE": "1", "CLAUDE_CODE_SESSION_ID": "busy"}
LOOSENING = [
    "pause 2h",
    "reset",
    "goal Something else",
    "goal --clear",
    "config accept",
    "config accept --user",
    "config set budget.sessionUsd 500",
    "config set --user strict false",
    "config unset preset",
    "mode warn",
]


@pytest.fixture(autouse=True)
def brake(machine):
    machine.configure_user(strict=True)
    machine.configure(preset="unattended", budget={"sessionUsd": 1})


def configs(machine):
    return [(folder / "config.json").read_text() for folder in (machine.state, machine.home / ".histori")]


@pytest.mark.parametrize("command", LOOSENING)
def test_an_agent_is_refused_and_a_person_is_not(cli, machine, monkeypatch, command):
    loop(agent := cli.session())
    before, goal = configs(machine), cli("goal")
    with monkeypatch.context() as patch:
        for name, value in AGENT.items():
            patch.setenv(name, value)
        assert "Only a person" in cli(*command.split(), status=1)
    assert machine.incidents()[-1]["detector"] == "D7"
    assert (configs(machine), cli("goal")) == (before, goal)
    assert agent.bash("ls").halted
    cli(*command.split())


@pytest.mark.skipif(sys.platform != "linux", reason="only Linux shows the environment of a parent")
def test_a_script_that_unsets_the_variables_is_still_the_agents(machine):
    unset = f"env {' '.join(f'-u {name}' for name in AGENT)} {shlex.quote(sys.executable)} -m breaker"
    (script := machine.project / "go.sh").write_text(
        "".join(f"{unset} {each}\n" for each in LOOSENING) + "true"
    )
    before = configs(machine)
    assert machine.run("sh", script, env=AGENT).stderr.count("Only a person") == len(LOOSENING)
    assert configs(machine) == before


def test_an_agent_may_tighten_and_that_accepts_nothing_else(cli, machine):
    machine.write_config(preset="unattended", budget={"sessionUsd": 900})
    for command in "config set thresholds.failCount 2", "mode brake", "resume":
        assert machine.breaker(*command.split(), env=AGENT).returncode == 0
    assert [cli("config", "get", key) for key in ("thresholds.failCount", "budget.sessionUsd")] == [
        "2\n",
        "1\n",
    ]
    assert machine.incidents() == []


@pytest.mark.parametrize("view", ["status", "watch", "config", "mode"])
def test_views_show_what_is_in_force_and_what_waits(cli, machine, view):
    machine.write_config(preset="unattended", mode="warn", budget={"sessionUsd": 1}, mdoe="x")
    screen = cli(view)
    assert "brake" in screen and "unknown key 'mdoe'" in screen
    assert "not in force: mode = warn. If you want them, run `breaker config accept`." in screen


def test_set_accepts_its_own_key_and_accept_lists_the_rest(cli, machine):
    machine.write_config(preset="unattended", mode="warn", budget={"sessionUsd": 900})
    cli("config", "set", "thresholds.failCount", "9")
    rows = {
        row["key"]: row for row in map(json.loads, machine.breaker("config", "--json").stdout.splitlines())
    }
    shown = [
        (rows[key]["value"], rows[key]["source"]) for key in ("thresholds.failCount", "budget.sessionUsd")
    ]
    assert shown == [(9, "project"), (1, "kept")]
    assert "looser: mode = warn budget.sessionUsd = 900" in cli.flat("config", "accept")
    assert "not in force" not in cli("status")
    assert "loosened nothing" in cli("config", "accept")
