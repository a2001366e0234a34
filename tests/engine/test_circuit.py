import json
import re

import pytest

from breaker.describe.calls import patch_call
from breaker.session import reset
from breaker.store import pause
from tests.support.claude import ClaudeSession

FAILURE = "Exit code 1\nError: cannot find module"
WAKE_UP = "<task-notification>\n<status>completed</status>\n</task-notification>"


@pytest.fixture
def agent(machine):
    machine.configure(preset="unattended")
    session = ClaudeSession(machine)
    session.prompt()
    return session


def loop(session, times):
    return [session.bash("npm test", FAILURE) for _ in range(times)]


def test_the_third_denial_halts(agent, machine, snapshot):
    replies = loop(agent, 7)
    assert [(r.denied, r.halted) for r in replies] == [(False, False)] * 3 + [(True, False)] * 2 + [
        (True, True)
    ] * 2
    assert [incident["action"] for incident in machine.incidents()] == ["deny", "deny", "halt"]
    assert re.sub(r"handoffs/\S+md", "handoffs/NAME", json.dumps(replies[4:], indent=1)) == snapshot


def test_the_model_is_never_told_how_to_switch_breaker_off(agent):
    replies = loop(agent, 7)[3:]
    assert ["breaker allow" in reply.notice for reply in replies] == [False, False, True, False]
    for reply in replies:
        assert not any(
            word in reply.reason + reply.context
            for word in ("allow", "pause", "reset", "config", "uninstall")
        )


def test_a_useful_call_passes_and_clears_the_denials(agent):
    loop(agent, 5)
    assert not agent.bash("cat package.json", '{"name": "shop"}')
    assert not any(reply.halted for reply in loop(agent, 2))


def test_denials_within_one_reply_count_once(agent):
    for name in "abcde" * 3:
        agent.bash(f"./{name}", f"Exit code 1\n{name} is broken")
    replies = [agent.before(agent.entry("Bash", command=f"./{name}")) for name in "abcde"]
    assert all(reply.denied and not reply.halted for reply in replies)


def test_warn_mode_tells_both_once_and_blocks_nothing(agent, machine, snapshot):
    machine.configure()
    (warning,) = filter(None, loop(agent, 30))
    assert warning.context and warning.notice and not warning.denied and not warning.halted
    assert dict(warning) == snapshot


def test_a_loop_that_cannot_be_denied_is_told_and_then_halted(agent):
    missing = "<tool_use_error>String to replace not found in file.</tool_use_error>"
    replies = [
        agent.call("Edit", missing, file_path="/a.py", old_string="x", new_string="y") for _ in range(6)
    ]
    assert [bool(reply.context) for reply in replies[:5]] == [False, False, False, True, True]
    assert [reply.halted for reply in replies] == [False] * 5 + [True]


@pytest.mark.parametrize("prompt", [WAKE_UP, "[breaker] Go on from the handoff."])
def test_a_halt_holds_against_prompts_that_are_not_a_persons(agent, prompt):
    loop(agent, 6)
    assert agent.prompt(prompt).halted
    assert agent.bash("ls", "a").halted
    assert agent.subagent("a1").bash("ls", "a").halted


@pytest.mark.parametrize("lift", ["prompt", "reset", "warn mode", "pause"])
def test_ways_on_after_a_halt(agent, machine, lift):
    assert loop(agent, 6)[-1].halted
    {
        "prompt": lambda: agent.prompt("again"),
        "reset": lambda: reset(machine.project, "claude", agent.session, 0),
        "warn mode": machine.configure,
        "pause": lambda: pause.save(machine.project, {agent.session: None}),
    }[lift]()
    assert not loop(agent, 1)[0].denied


def test_a_pause_ends_and_covers_only_its_session(agent, machine):
    pause.save(machine.project, {pause.EVERY_SESSION: 1.0, "another": None})
    assert loop(agent, 4)[-1].denied


def test_a_subagents_denial_leaves_the_others_alone(agent):
    assert loop(agent.subagent("a1"), 4)[-1].denied
    assert not loop(agent.subagent("a2"), 1)[0]
    assert not loop(agent, 1)[0]


def test_the_person_hears_of_a_subagents_loop_where_the_main_agent_shows(agent, machine):
    machine.configure()
    loop(agent.subagent("a1"), 6)
    reply = agent.bash("ls", "a")
    assert "warning in a subagent" in reply.notice and not reply.context


def test_a_subagents_halt_reaches_its_parent(agent):
    spawn, child = agent.entry("Agent", prompt="fix it"), agent.subagent("a1")
    agent.before(spawn)
    assert loop(child, 6)[-1].halted
    child.stop()
    told = agent.after((spawn, "(no output)"))
    assert "A subagent was halted" in told.context and told.notice and not told.halted
    assert agent.call("Agent", "", prompt="fix it again").halted


def test_a_handoff_is_never_denied(agent, machine):
    machine.configure(preset="unattended", budget={"turnCalls": 1})
    agent.bash("ls", "a")
    handoffs = machine.state / "handoffs"
    assert not agent.before(agent.entry("Write", file_path=f"{handoffs}/h.md", content="# Goal"))
    assert agent.before(agent.entry("Write", file_path=f"{handoffs}/../../a.py", content="x")).denied


def test_an_event_delivered_twice_counts_once(agent):
    for _ in range(3):
        entry = agent.entry("Bash", command="npm test")
        replies = [agent.before(entry), agent.before(entry), *(agent.after((entry, FAILURE)) for _ in "12")]
        assert not any(replies)
    assert loop(agent, 1)[0].denied


def test_a_failure_that_only_the_failure_hook_shows(agent, machine):
    for _ in range(3):
        entry = agent.entry("mcp__db__query", sql="select")
        agent.before(entry)
        agent.send("PostToolUseFailure", error="no", **entry)
        agent.after((entry, [{"type": "text", "text": "no"}]))
    assert agent.call("mcp__db__query", "no", sql="select").denied
    assert machine.incidents()[0]["detector"] == "D2"


def test_a_halt_keeps_another_hook_from_restarting_the_turn(agent):
    loop(agent, 6)
    assert agent.stop().halted and "decision" not in agent.stop()


@pytest.mark.parametrize(
    ("tool", "arguments", "runs"),
    [
        ("Write", {"file_path": ".histori/handoffs/a.md", "content": "# Goal"}, True),
        ("CronDelete", {"id": "1"}, True),
        ("ScheduleWakeup", {"stop": True}, True),
        ("ScheduleWakeup", {"delaySeconds": 60, "prompt": "Again."}, False),
        ("Bash", {"command": "rm -rf src; echo x > .histori/handoffs/a.md"}, False),
        ("Write", {"file_path": ".histori/handoffs/../../a.md", "content": "x"}, False),
        ("Write", {"file_path": ".histori/handoffs/a.sh", "content": "x"}, False),
    ],
)
def test_past_a_halt_only_a_handoff_or_a_way_to_stop_runs(agent, tool, arguments, runs):
    assert loop(agent, 6)[-1].halted
    assert agent.before(agent.entry(tool, **arguments)).denied != runs


@pytest.mark.parametrize(
    ("rest", "exempt"),
    [
        ([], True),
        (["*** Move to: src/main.py"], False),
        (["*** Delete File: src/main.py"], False),
        ([*(f"*** Add File: .histori/handoffs/{n}.md" for n in range(9)), "*** Add File: a.py"], False),
    ],
)
def test_a_patch_is_exempt_only_if_all_of_it_writes_handoffs(rest, exempt):
    patch = "\n".join(["*** Begin Patch", "*** Update File: .histori/handoffs/a.md", *rest, "*** End Patch"])
    assert patch_call("apply_patch", patch, cwd="/project").exempt == exempt


def test_calls_that_a_halt_held_back_are_no_repeats_once_the_budget_is_raised(agent, machine):
    machine.configure(preset="unattended", budget={"sessionTokens": 1})
    agent.spend(output_tokens=1)
    assert [agent.before(agent.entry("Bash", command="ls")) for _ in range(9)][-1].halted
    machine.configure(preset="unattended")
    assert not agent.bash("ls", "a")
    assert loop(agent, 6)[-1].halted


@pytest.mark.parametrize("looper", ["", "a1"])
def test_a_halt_does_not_come_back_after_work_went_on_in_a_pause(agent, machine, looper):
    assert loop(agent.subagent(looper), 6)[-1].halted
    pause.save(machine.project, {agent.session: None})
    agent.bash("npm install", "added 1 package")
    pause.save(machine.project, {})
    assert not agent.bash("npm test", "1 passed")


@pytest.mark.hook_errors
def test_a_prompt_ends_a_halt_even_while_the_config_is_broken(agent, machine):
    loop(agent, 6)
    machine.configure(preset="unatended")
    agent.prompt("go on")
    machine.configure(preset="unattended")
    assert not agent.bash("ls", "a")


def test_word_of_a_subagents_halt_does_not_reach_the_next_turn(agent):
    loop(agent.subagent("a1"), 6)
    agent.stop()
    assert not agent.prompt("go on")


def test_a_handoff_through_mcp_is_never_denied(agent):
    loop(agent, 6)
    assert not agent.before(agent.entry("mcp__breaker__take_break", goal="g"))
    assert agent.bash("ls", "a").halted


def test_a_budget_warning_in_a_subagent_reaches_the_main_agent_and_the_person_once(agent, machine):
    machine.configure(budget={"sessionTokens": 10})
    child = agent.subagent("a1")
    child.spend(output_tokens=10)
    assert "D5" in child.bash("ls", "a").context
    told = agent.bash("ls", "a")
    assert "D5" in told.context and "D5" in told.notice
    assert not agent.bash("pwd", "/") and len(machine.incidents()) == 1
