from tests.support.claude import ClaudeSession
from tests.support.tired import HANDOFF, write_handoff


def test_mode_shows_both_and_sets_the_one_named(machine, snapshot):
    machine.breaker("mode", "brake")
    machine.breaker("mode", "auto")
    assert machine.breaker("mode").stdout == snapshot


def test_mode_says_when_the_environment_overrides_it(machine):
    assert "BREAKER_MODE sets" in machine.breaker("mode", "auto", env={"BREAKER_MODE": "observe"}).stdout


def test_an_unknown_mode_is_refused(machine):
    done = machine.breaker("mode", "off")
    assert done.returncode == 1 and "warn, brake, suggest, observe, auto" in done.stderr
    assert not machine.state.exists()


def test_handoffs_are_listed_and_shown(machine):
    assert "No handoffs yet" in machine.breaker("handoff").stdout
    write_handoff(ClaudeSession(machine), HANDOFF, "first.md")
    write_handoff(ClaudeSession(machine), "[bold]second\x1b[2J", "second.md")
    rows = machine.breaker("handoff").stdout.splitlines()
    assert "[bold]second\ufffd[2J" in rows[1] and "Ship the importer." in rows[2]
    assert machine.breaker("handoff", "fir").stdout == HANDOFF + "\n"
    assert machine.breaker("handoff", "latest").stdout.startswith("[bold]second")
    assert [machine.breaker("handoff", name).returncode for name in (".md", "third")] == [1, 1]


def test_a_handoff_that_cannot_be_read_does_not_hide_the_others(cli, machine):
    (folder := machine.state / "handoffs").mkdir(parents=True)
    (folder / "wide.md").write_text("# Goal\nLost.", encoding="utf-16")
    (folder / "saved.md").write_bytes(b"\xef\xbb\xbf# Goal\r\nShip it.\r\n")
    screen = cli("handoff", "--limit", "0")
    assert "is not UTF-8" in screen and "Ship it." in screen
