import json

import pytest

from breaker.model.config import SETTINGS
from breaker.store import config


def load(machine):
    return config.load(machine.project)


def write(machine, data):
    machine.configure()
    (machine.state / "config.json").write_bytes(data)


def test_the_environment_over_the_project_over_the_user_over_the_preset(machine, monkeypatch):
    (machine.home / ".histori").mkdir()
    user = {
        "preset": "unattended",
        "thresholds": {"failCount": 7, "noProgress": 20},
        "fatigue": {"mode": "auto"},
    }
    (machine.home / ".histori" / "config.json").write_text(json.dumps(user))
    machine.configure(thresholds={"failCount": 9})
    monkeypatch.setenv("BREAKER_MODE", "observe")
    got = load(machine)
    assert (got.mode, got.no_progress, got.fail_count, got.fatigue_mode) == ("brake", 20, 9, "observe")


def test_every_default_is_a_valid_value(machine):
    defaults = load(machine)
    values = {key: defaults.value(key) for key in SETTINGS}
    assert config.flatten(values, "defaults") == values


def test_a_file_as_people_save_it(machine):
    write(machine, b'\xef\xbb\xbf\r\n{\r\n\t"budget": {"turnTokens": 3e5},\r\n\t"mode": "brake"\r\n}\r\n\r\n')
    assert (load(machine).mode, load(machine).turn_tokens) == ("brake", 300_000)
    write(machine, b"\n")
    assert load(machine).mode == "warn"


@pytest.mark.parametrize(
    ("data", "message"),
    [
        (b'{"thresholds": {"repeatcont": 3}}', "'thresholds.repeatcont'.*thresholds.repeatCount"),
        (b'{"sessionUsd": 3}', "nearest valid one is budget.sessionUsd"),
        (b'{"mode": "break"}', 'mode must be "warn" or "brake"'),
        (b'{"thresholds": {"failCount": true}}', "failCount must be a whole number"),
        (b'{"budget": {"sessionUsd": NaN}}', "sessionUsd must be a number"),
        (b'{"budget": 5}', "budget must be an object"),
        (b'{\n"mode": brake}', "line 2, column 9"),
        (b'{"mode": "brake",}', "trailing comma"),
        (b'{// mine\n"mode": "brake"}', "cannot have comments"),
        (b"[]", "must hold a JSON object"),
        ("{}".encode("utf-16"), "not UTF-8"),
        pytest.param(b"[" * 200_000, "nested over the limit", id="deep"),
        pytest.param(b" " * (config.MAX_BYTES + 1), "over the limit", id="large"),
    ],
)
def test_a_bad_file_is_refused_with_its_cause(machine, data, message):
    write(machine, data)
    with pytest.raises(config.ConfigError, match=message):
        load(machine)
