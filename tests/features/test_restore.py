import os
import time

import pytest

from breaker.features.restart import MAX_RESTARTS
from breaker.store import handoffs
from tests.support.claude import ClaudeSession
from tests.support.tired import HANDOFF, failing, healthy, named_path, nudges, write_handoff

GOAL = "Make the importer accept CSV files."


@pytest.fixture
def agent(machine):
    return begin(machine, "one")


def begin(machine, name):
    session = ClaudeSession(machine, name)
    session.start()
    session.prompt(GOAL)
    return session


def clear(old, announced=True):
    if announced:
        old.send("SessionEnd", reason="clear")
    new = ClaudeSession(old.machine, old.session + "+")
    return new, new.start("clear")


def halt(agent):
    agent.machine.configure(preset="unattended", fatigue={"mode": "auto"})
    return [agent.bash("npm test", "Exit code 1\nError: no database") for _ in range(6)][-1]


@pytest.mark.parametrize("announced", [True, False])
def test_after_a_clear_it_comes_back_once_with_its_age_and_the_goal(agent, announced):
    path = write_handoff(agent)
    os.utime(path, (0, time.time() - 7300))
    new, reply = clear(agent, announced)
    assert HANDOFF in reply.context and GOAL in reply.context and "2 hours ago" in reply.context
    assert ".histori/handoffs/notes.md" in reply.notice
    new.prompt("Carry on with the next steps, please.")
    after_compaction = new.start("compact").context
    assert GOAL in after_compaction and HANDOFF not in after_compaction
    assert not clear(new, announced)[1]


def test_after_a_compaction_it_comes_back_once_unless_rewritten(agent):
    write_handoff(agent)
    assert [HANDOFF in agent.start("compact").context for _ in range(2)] == [True, False]
    os.utime(write_handoff(agent, HANDOFF + " again"), (0, time.time() + 1))
    assert HANDOFF + " again" in agent.start("compact").context


def test_the_file_that_the_nudge_names_is_found_however_it_was_written(agent):
    agent.spend(cache_read_input_tokens=190_000)
    path = named_path(nudges(failing(agent, 10))[0].context)
    path.write_bytes(HANDOFF.replace("\n", "\r\n").encode("utf-8-sig"))
    assert f"\n\n{HANDOFF}" in clear(agent)[1].context


def test_one_saved_through_mcp_belongs_to_the_session_that_called(agent, machine):
    saved = handoffs.save(machine.project, {"Goal": "g", "Status": "s", "Next steps": ["n"]}, time.time())
    agent.call(
        "mcp__breaker__take_break", [{"type": "text", "text": f"Saved {saved.relative_path}"}], goal="g"
    )
    assert saved.text in clear(agent)[1].context


def test_a_long_one_arrives_whole_in_parts_under_the_limit(agent):
    lines = [f"- étape {number} 🙂" for number in range(800)]
    write_handoff(agent, HANDOFF + "\n" + "\n".join(lines))
    new, first = clear(agent)
    contexts = [first.context, new.prompt("go").context]
    assert all(len(context.encode()) < 10_000 for context in contexts)
    assert [line for context in contexts for line in context.splitlines() if "étape" in line] == lines
    assert GOAL in contexts[1]


def test_parallel_sessions_never_get_each_others(agent, machine):
    other = begin(machine, "two")
    path = write_handoff(agent)
    other.bash(f"cat {path}", HANDOFF)
    assert HANDOFF not in other.start("compact").context
    assert not clear(other)[1]
    assert HANDOFF in clear(agent)[1].context


def test_two_clears_at_once_are_told_apart_by_process(machine, monkeypatch):
    for name in "12":
        monkeypatch.setenv("CLAUDE_PID", name)
        write_handoff(old := begin(machine, name), f"work of {name}", f"{name}.md")
        old.send("SessionEnd", reason="clear")
    monkeypatch.setenv("CLAUDE_PID", "1")
    assert "work of 1" in ClaudeSession(machine, "new").start("clear").context


def test_with_no_link_between_sessions_there_is_no_guess(agent, machine):
    other = begin(machine, "two")
    write_handoff(agent)
    reply = clear(other, announced=False)[1]
    assert not reply.context and "several sessions" in reply.notice


def test_a_session_that_sat_idle_meanwhile_may_be_the_one_that_was_cleared(agent, machine):
    write_handoff(begin(machine, "two"))
    assert not clear(agent, announced=False)[1].context


def test_a_session_left_hours_ago_is_no_rival(agent, machine):
    (journal,) = (machine.state / "sessions").glob("*.jsonl")
    os.utime(journal, (0, time.time() - 7200))
    write_handoff(later := begin(machine, "two"))
    assert HANDOFF in clear(later, announced=False)[1].context


def test_a_command_makes_a_handoff_its_sessions_own_only_by_writing_it(agent, machine):
    other, path = begin(machine, "two"), write_handoff(agent)
    os.utime(path, (0, time.time() - 5))
    other.bash(f"cat {path} && npm test", "1 passed")
    assert HANDOFF not in other.start("compact").context
    script = other.entry("Bash", command="python -c \"Path('.histori/handoffs/b.md').write_text(notes)\"")
    other.before(script)
    path.with_name("b.md").write_text("work of two")
    other.after((script, ""))
    assert "work of two" in other.start("compact").context


def test_a_cleared_session_that_is_resumed_can_be_cleared_again(agent, machine):
    clear(agent)[0].send("SessionEnd", reason="other")
    agent.start("resume")
    write_handoff(agent)
    agent.send("SessionEnd", reason="clear")
    assert HANDOFF in ClaudeSession(machine, "third").start("clear").context


def test_an_unrelated_session_gets_none(agent, machine):
    write_handoff(agent)
    assert not ClaudeSession(machine, "fresh").start()
    days_later = time.time() + 3 * 86400
    assert not ClaudeSession(machine, "later", clock=lambda: days_later).start("clear")


def test_a_halt_writes_its_own_which_is_offered_and_not_injected(agent, machine, snapshot):
    agent.call("Edit", "updated", file_path=str(machine.project / "db.py"), old_string="a", new_string="b")
    notice = halt(agent).notice
    (path,) = (machine.state / "handoffs").iterdir()
    assert path.name in notice and path.read_text() == snapshot
    assert "db.py" not in agent.start("compact").context
    reply = clear(agent)[1]
    assert path.name in reply.notice and not reply.context


def test_a_halts_handoff_lapses_when_the_work_goes_on(agent):
    halt(agent)
    agent.prompt("Start the database first.")
    healthy(agent, 25)
    assert "handoff" not in agent.start("compact").context


class TestAuto:
    @pytest.fixture(autouse=True)
    def auto(self, machine):
        machine.configure(
            mode="brake", fatigue={"mode": "auto"}, budget={"sessionTokens": 1000, "softPct": 0}
        )

    def test_it_restarts_once_per_handoff_and_the_budget_carries(self, agent):
        agent.spend(output_tokens=900)
        assert not agent.send("TurnOver")
        write_handoff(agent)
        assert not agent.stop()
        prompt = agent.send("TurnOver")["restart"]
        new, reply = clear(agent)
        new.prompt(prompt)
        assert HANDOFF in reply.context and not new.send("TurnOver") and not any(healthy(new, 1))
        new.spend(output_tokens=100)
        assert healthy(new, 1)[0].denied

    def test_it_is_bounded(self, agent):
        for number in range(MAX_RESTARTS):
            write_handoff(agent, name=f"{number}.md")
            prompt = agent.send("TurnOver")["restart"]
            agent, _ = clear(agent)
            agent.prompt(prompt)
        write_handoff(agent)
        assert list(agent.send("TurnOver")) == ["systemMessage"]

    @pytest.mark.parametrize("obstacle", ["halt", "interrupt", "suggest", "incomplete", "subagent's"])
    def test_it_does_not_restart(self, agent, machine, obstacle):
        writer = agent.subagent("a1") if obstacle == "subagent's" else agent
        write_handoff(writer, "# Goal\nShip it." if obstacle == "incomplete" else HANDOFF)
        if obstacle == "halt":
            halt(agent)
        elif obstacle == "interrupt":
            agent.send("Interrupt")
        elif obstacle == "suggest":
            machine.configure()
        assert "restart" not in agent.send("TurnOver")

    @pytest.mark.parametrize(
        "text",
        [
            "## Goal\nShip it.\n## Status\nDone with the parser.\n## Next steps\n* Files to map: two",
            "## 1. Goal\rShip it.\r## 2. Status\rHalf.\r## 3. Next Steps\rThe rest.",
            "# Handoff\n**Goal:** Ship it.\n__Status__: Half.\nNext steps:\n- The rest.",
        ],
    )
    def test_it_restarts_however_the_headings_are_written(self, agent, text):
        write_handoff(agent, text)
        assert "restart" in agent.send("TurnOver")
