from tests.support.screens import FIRST, SECOND, loop


def test_nothing_to_watch(cli, snapshot):
    assert cli.terminal("watch") == snapshot


def test_two_running_sessions(cli, machine, snapshot):
    machine.configure(preset="unattended")
    loop(cli.session(FIRST), 4)
    busy = cli.session(SECOND)
    busy.spend(input_tokens=20_000, output_tokens=9_000, cache_read_input_tokens=60_000)
    busy.call("Read", "text", file_path=str(machine.project / "src" / "importer.py"))
    busy.subagent("a1").bash("ls", "README.md")
    busy.before(busy.entry("Bash", command="make"))
    cli.now += 42
    assert cli.terminal("watch") == snapshot


def test_sessions_that_ended_or_fell_silent_are_not_running(cli):
    cli.session(FIRST).send("SessionEnd", reason="other")
    cli("reset")  # a record after the end
    cli.session(SECOND)
    assert "3f2a9c1e" not in cli("watch")
    assert "Running none" not in cli.flat("watch")
    cli.now += 3600
    assert "Running none" in cli.flat("watch")


def test_a_long_call_keeps_its_session_in_view(cli):
    agent = cli.session()
    agent.before(agent.entry("Bash", command="make world"))
    cli.now += 3600
    assert "working, 1 hour ago" in cli.flat("watch")


def test_a_crowd_of_sessions_shows_the_latest(cli):
    for number in range(25):
        cli.session(f"s{number}")
    assert "over 20" in cli("watch") and cli("watch").count("Circuit") == 20
