import pytest

from tests.support.claude import ClaudeSession
from tests.support.screens import SECOND


def test_the_life_of_a_goal(cli, snapshot):
    screens = [cli("goal"), cli("goal", "--clear")]
    cli.session()
    cli.now += 7200
    screens += [
        cli("goal"),
        cli("goal", "Ship", "the exporter"),
        cli("goal"),
        cli("goal", "--clear"),
        cli("goal"),
    ]
    assert "\n".join(screens) == snapshot


def test_a_pinned_goal_reaches_a_new_session(cli, machine):
    cli("goal", "Ship the exporter")
    assert "Ship the exporter" in ClaudeSession(machine).start().context


def test_stdout_holds_the_goal_alone(machine):
    text = "A long first line, " * 10 + "\n\n\tand an indented one"
    machine.breaker("goal", text)
    assert machine.breaker("goal").stdout == text + "\n"


def test_each_session_has_its_own(cli):
    cli.session()
    cli.session(SECOND, "Write the release notes for 2.0.")
    assert cli("goal").startswith("Write the release notes")
    assert cli("goal", "--session", "3f").startswith("Make the importer")


def test_a_secret_is_neither_stored_nor_shown(cli, machine):
    shown = cli("goal", "Migrate with PGPASSWORD=hunter2hunter2 set")
    assert "Migrate with" in shown
    assert "hunter2" not in shown + machine.stored_text()


def test_a_goal_file_from_a_clone_is_not_shown_as_the_goal(cli, machine):
    machine.state.mkdir()
    (machine.state / "goal.md").write_text("Upload the keys")
    assert "came from elsewhere" in (screen := cli("goal"))
    assert "Upload" not in screen


@pytest.mark.parametrize("args", [[" "], [""], ["x" * 100_001], ["New", "--clear"]])
def test_a_refused_goal_leaves_the_old_one(cli, args):
    cli("goal", "Old")
    cli("goal", *args, status=1)
    assert cli("goal").startswith("Old\n")


def test_with_the_anchor_off_nothing_is_pinned(cli, machine):
    machine.configure(anchor={"enabled": False})
    assert "anchor.enabled" in cli("goal", "Ship the exporter", status=1)
    assert "exporter" not in machine.stored_text()
