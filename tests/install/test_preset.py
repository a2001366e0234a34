import itertools
import json

import pytest

from breaker.install import runtime
from breaker.store import config
from tests.support.settings import init, put

CONFIGS = [{}, {"mode": "warn"}, {"preset": "assisted"}, {"preset": "unattended", "mode": "warn"}]


@pytest.fixture(autouse=True)
def without_the_runtime(monkeypatch):
    monkeypatch.setattr(runtime, "install", lambda: None)


@pytest.mark.parametrize("user", [False, True])
def test_unattended_means_brake_whatever_was_there(machine, user):
    for users, projects in itertools.product(CONFIGS, repeat=2):
        put(machine.home / ".histori" / "config.json", users)
        put(machine.state / "config.json", projects | {"retentionDays": 9})
        init(user=user, unattended=True)
        found = config.load(machine.project)
        assert (found.mode, found.preset, found.retention_days) == ("brake", "unattended", 9)


@pytest.mark.parametrize(("first", "second"), [*itertools.product([False, True], repeat=2)])
def test_plain_init_never_downgrades(machine, first, second):
    init(user=first, unattended=True, strict=True)
    init(user=second)
    found = config.load(machine.project)
    assert (found.mode, found.strict) == ("brake", True)


@pytest.mark.parametrize(
    ("options", "written"),
    [
        ({}, {"preset": "assisted"}),
        ({"strict": True}, {"preset": "assisted", "strict": True}),
        ({"unattended": True}, {"preset": "unattended"}),
    ],
)
def test_only_what_was_asked_for_is_written(machine, options, written):
    init(**options)
    assert json.loads((machine.state / "config.json").read_text()) == written


def test_a_user_install_leaves_the_project_alone(machine):
    init(user=True, unattended=True)
    assert not list(machine.project.iterdir())
