import json

import pytest

from tests.support.screens import loop


def test_each_value_with_its_source(cli, monkeypatch, snapshot):
    cli("config", "set", "preset", "unattended")
    cli("config", "set", "--user", "budget.sessionUsd", "12.5")
    cli("config", "set", "ignore", '["kubectl get *", "gh run view *", "curl localhost:8080/health*"]')
    monkeypatch.setenv("BREAKER_MODE", "observe")
    assert cli.stable("config") == snapshot
    rows = [json.loads(line) for line in cli("config", "--json").splitlines()]
    assert {"key": "budget.sessionUsd", "value": 12.5, "source": "user"} in rows


def test_a_running_session_obeys_what_was_set(cli):
    assert not loop(agent := cli.session()).denied
    cli("config", "set", "mode", "brake")
    assert loop(agent, 1).denied


@pytest.mark.parametrize(
    ("key", "value", "expected"),
    [
        ("budget.softpct", "5", "nearest valid one is budget.softPct"),
        ("budget.softPct", "-4", "from 0 to 100"),
        ("budget.sessionUsd", "NaN", "above 0"),
        ("mode", "loud", '"warn" or "brake"'),
        ("budget", '{"softPct": 5}', "is a section"),
    ],
)
def test_a_bad_value_changes_nothing(cli, machine, key, value, expected):
    machine.configure(budget={"sessionUsd": 5})
    before = (machine.state / "config.json").read_bytes()
    assert expected in cli("config", "set", key, value, status=1)
    assert (machine.state / "config.json").read_bytes() == before


def test_it_says_what_overrides_the_new_value(cli, machine, monkeypatch):
    machine.configure(mode="warn")
    monkeypatch.setenv("BREAKER_MIN_TOKENS", "5")
    assert "the project's config sets mode to warn" in cli("config", "set", "--user", "mode", "brake")
    assert "the project's config sets mode to warn" in cli("config", "set", "preset", "unattended")
    assert "BREAKER_MIN_TOKENS sets fatigue.minTokens to 5" in cli("config", "set", "fatigue.minTokens", "9")
    assert cli("config", "set", "strict", "true").count("\n") == 1


def test_set_can_mend_a_bad_config(cli, machine):
    machine.configure(mode="loud", strict="yes")
    assert "mode must be" in cli("config")
    assert "strict must be" in cli("config", "set", "mode", "warn")
    cli("config", "set", "strict", "true")
    assert "strict true project" in cli.flat("config")


def test_unset_gives_a_key_back_to_the_weaker_source(cli, machine):
    machine.configure(**{"budget": {"sessionUsd": 5, "softPct": 1}, "budget.sessionUsd": 6})
    cli("config", "set", "--user", "budget.sessionUsd", "25")
    assert "Removed budget.sessionUsd" in cli("config", "unset", "budget.sessionUsd")
    assert [cli("config", "get", key) for key in ("budget.sessionUsd", "budget.softPct")] == ["25\n", "1\n"]
    assert "the user's config sets budget.sessionUsd to 25" in cli("config", "unset", "budget.sessionUsd")


def test_unset_removes_a_misspelt_key_and_names_one_that_is_not_there(cli, machine):
    assert "nearest valid one is mode" in cli("config", "unset", "mod", status=1)
    assert not machine.state.exists()
    machine.configure(mod="brake")
    cli("config", "unset", "mod")
    assert cli("config", "get", "mode") == "warn\n"
