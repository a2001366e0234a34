"""D1, and D2 where nothing changes."""

import pytest

from tests.support.looping import NO_MATCH, RED, Looper

PRESETS = [("assisted", 5, "warn"), ("unattended", 4, "deny")]


@pytest.mark.parametrize("strict", [False, True])
@pytest.mark.parametrize(("preset", "call", "action"), PRESETS)
@pytest.mark.parametrize(
    ("result", "detector"), [("main", "D1"), ("", "D1"), (RED, "D2"), ("Exit code 1", "D2")]
)
def test_the_same_call_trips_at_its_threshold(machine, strict, preset, call, action, result, detector):
    agent = Looper(machine, preset, strict=strict)
    for number in range(call):
        agent.call("Bash", result, command="./job > job.log 2>&1", description=f"Try number {number}")
    assert agent.trips == [(call, detector, action)]


@pytest.mark.parametrize(("fillers", "trips"), [(4, [(8, "D1", "deny")]), (5, [])])
def test_repeats_count_within_the_window(machine, fillers, trips):
    agent = Looper(machine)
    agent.bash("git status", "modified: a.py")
    for number in range(fillers):
        agent.call("Grep", "No matches found", pattern=f"name{number}")
    for _ in range(3):
        agent.bash("git status", "modified: a.py")
    assert agent.trips == trips


def test_a_repeat_count_above_the_window_widens_it(machine):
    agent = Looper(machine, only="D1", thresholds={"repeatCount": 10})
    assert agent.until_trip(lambda _: agent.bash("git status", "modified: a.py")) == 10


def test_failures_count_beyond_the_window(machine):
    agent = Looper(machine)
    assert agent.until_trip(lambda _: ([agent.learn() for _ in range(4)], agent.bash("pytest", RED))) == 4


@pytest.mark.parametrize(
    "change",
    [
        lambda agent: agent.edit(),
        lambda agent: agent.call("Write", "File created", file_path="/src/new.py", content="x = 1"),
        lambda agent: agent.bash("sed -i 's/3/4/' cart.py"),
        lambda agent: agent.bash("pip install rich", "Installed rich"),
        lambda agent: agent.bash("./regenerate"),
        lambda agent: agent.call("Agent", "I fixed it.", prompt="Fix the cart."),
        lambda agent: agent.call("mcp__ide__replace_symbol", "OK", name="total"),
    ],
)
def test_after_a_change_the_denied_call_runs(machine, change):
    agent = Looper(machine)
    assert agent.until_trip(lambda _: agent.bash("pytest", RED)) == 4
    change(agent)
    assert not agent.bash("pytest", "8 passed")


@pytest.mark.parametrize(("strict", "lap"), [(False, None), (True, 4)])
def test_only_strict_counts_equal_calls_across_edits_and_results(machine, strict, lap):
    agent = Looper(machine, strict=strict)
    assert agent.until_trip(lambda n: (agent.edit(), agent.bash("pytest", f"{n} passed")), most=12) == lap


@pytest.mark.parametrize(("asked", "denied"), [(False, True), (True, False)])
def test_attempts_without_a_result_count_unless_a_person_was_asked(machine, asked, denied):
    agent = Looper(machine)
    for _ in range(3):
        assert not agent.before(agent.entry("Bash", command="deploy"))
        if asked:
            agent.send("PermissionRequest", tool_name="Bash")
    assert agent.before(agent.entry("Bash", command="deploy")).denied == denied


@pytest.mark.parametrize(
    "result",
    [
        "The user doesn't want to proceed with this tool use. The tool use was rejected.",
        "<tool_use_error>Sibling tool call errored</tool_use_error>",
        "<tool_use_error>Cancelled: parallel tool call Bash(ls) errored</tool_use_error>",
    ],
)
def test_a_refused_or_cancelled_call_is_not_the_agent_failing(machine, result):
    agent = Looper(machine)
    assert agent.until_trip(lambda _: agent.bash("rm -rf build", result), most=12) is None


def test_an_edit_that_has_got_past_its_rejection_is_not_denied(machine):
    agent = Looper(machine)
    for _ in range(3):
        agent.edit("a", "b", result="<tool_use_error>File has not been read yet.</tool_use_error>")
    agent.read("cart.py")
    assert not agent.edit("a", "b")


@pytest.mark.parametrize(("varied", "first"), [(False, 4), (True, 5)])
def test_edits_that_never_match_are_told_twice_and_halted(machine, varied, first):
    agent = Looper(machine)
    for number in range(10):
        old = f"guess {number * varied}"
        agent.edit(old, "new", result=NO_MATCH.format(old))
    assert agent.trips == [(first, "D2", "warn"), (first + 1, "D2", "warn"), (first + 2, "D2", "halt")]


def test_the_same_edit_landing_again_and_again_is_a_repeat(machine):
    agent = Looper(machine)
    assert (
        agent.until_trip(lambda n: agent.edit("import os", "import os\nimport re", result=f"{n} lines")) == 4
    )


def test_the_same_edit_by_a_command_is_told_first_that_it_has_worked(machine):
    agent = Looper(machine)
    replies = [agent.bash("echo dist > .gitignore") for _ in range(6)]
    assert agent.trips == [(4, "D1", "warn"), (6, "D1", "deny")]
    assert "probably worked" in replies[3].context


def test_the_same_line_appended_again_gets_no_such_grace(machine):
    agent = Looper(machine)
    agent.until_trip(lambda _: agent.bash("echo dist >> .gitignore"))
    assert agent.trips == [(4, "D1", "deny")]


def test_the_same_command_in_other_folders_is_another_call(machine):
    agent = Looper(machine)
    for number in range(6):
        entry = agent.entry("Bash", command="make")
        assert not agent.send("PreToolUse", cwd=f"{machine.project}/part{number}", **entry)
        agent.after((entry, ""))


@pytest.mark.parametrize(
    ("pattern", "lap"),
    [("gh pr checks*", None), ("*checks 7", None), ("Bash", None), ("gh pr", 4), ("*8", 4)],
)
@pytest.mark.parametrize("strict", [False, True])
def test_ignored_calls_are_exempt(machine, pattern, lap, strict):
    agent = Looper(machine, ignore=[pattern], strict=strict)
    assert agent.until_trip(lambda _: agent.bash("gh pr checks 7", "Exit code 8\npending"), most=35) == lap


def test_warn_mode_speaks_once_for_each_stretch_of_trouble(machine):
    agent = Looper(machine, "assisted")
    for number in range(50):
        agent.bash(f"cat {number % 2}.txt", f"text {number % 2}")
    agent.learn()
    agent.edit()
    for _ in range(6):
        agent.bash("pytest", RED)
    assert [action for *_, action in agent.trips] == ["warn", "warn"]
