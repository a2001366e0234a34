"""`breaker allow`, in a shell and as it is typed into an agent's prompt."""

import json
import shlex

import pytest

from breaker.commands import typed
from breaker.commands.parameters import Caller
from breaker.store import allowed
from tests.support.screens import FIRST, SECOND, loop


@pytest.fixture(params=["shell", "prompt"])
def allow(request, cli, machine):
    machine.configure(preset="unattended")
    if request.param == "shell":
        return lambda text="": cli("allow", *shlex.split(text))
    return lambda text="": typed.run("allow", text, Caller(machine.project, lambda: cli.now, 80, FIRST))


@pytest.mark.parametrize("pattern", ['"kubectl get *"', "'kubectl get *'", "kubectl get *"])
@pytest.mark.parametrize("removal", ["--remove {}", "{} --remove", "--remove"])
def test_a_pattern_is_allowed_and_removed(allow, machine, pattern, removal):
    allow("make")
    allow(pattern)
    assert allow("--list").split("\n")[:2] == ["make", "kubectl get *"]
    allow(removal.format(pattern))
    assert [each.text for each in allowed.load(machine.project)] == ["make"]


def test_an_option_within_quotes_belongs_to_the_pattern(allow):
    assert "Allowed `git branch --list *`" in allow('"git branch --list *"')


def test_a_mistyped_option_allows_nothing(machine):
    with pytest.raises(typed.NotUnderstood):
        typed.run("allow", "--lst", Caller(machine.project, lambda: 0, 80, FIRST))


def test_a_session_names_its_own_denial_though_it_is_long_and_not_the_latest(allow, cli):
    command = f"npm test {'x ' * 200}"
    assert loop(first := cli.session(FIRST), command=command).halted
    assert loop(second := cli.session(SECOND), command="make lint").halted
    assert "Its halt is lifted" in allow("--session 3f2a")
    assert not loop(first, command=command).denied
    assert second.bash("make lint").halted


def test_status_names_what_is_allowed(allow, cli):
    assert "Allowed" not in cli("status")
    allow('"kubectl get *"')
    assert "Allowed kubectl get *" in cli.flat("status")
    assert json.loads(cli("status", "--json"))["allowed"] == ["kubectl get *"]
