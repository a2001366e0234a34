from breaker.audit.incidents import Filter, Follower
from tests.support.claude import ClaudeSession
from tests.support.screens import loop


def test_a_follower_waits_for_whole_lines_and_survives_a_deleted_log(machine):
    machine.configure(preset="unattended")
    follower = Follower(machine.project, Filter(session="mine"))
    loop(ClaudeSession(machine, "mine"), 5)
    loop(ClaudeSession(machine, "other"), 5)
    assert [incident.call for incident in follower.poll()] == [4, 5]

    log = machine.state / "incidents.jsonl"
    line = log.read_bytes().splitlines(keepends=True)[0]
    log.unlink()
    assert follower.poll() == []
    log.write_bytes(line[:40])
    assert follower.poll() == []
    log.write_bytes(line)
    assert [incident.call for incident in follower.poll()] == [4]
