import pytest

from tests.support.claude import ClaudeSession


@pytest.mark.parametrize("opening", ["PreToolUse:Bash hook error: ", ""], ids=["2.1.358", "2.1.258"])
def test_our_own_denial_is_no_progress(machine, opening):
    machine.configure(preset="unattended")
    session, replies = ClaudeSession(machine), []
    for _ in range(6):
        entry = session.entry("Bash", command="make")
        replies.append(reply := session.before(entry))
        session.after((entry, opening + reply.reason if reply.denied else "Exit code 2\nNo targets."))
    assert [reply.denied for reply in replies] == [False] * 3 + [True] * 3
    assert replies[-1].halted
