"""D2 where edits land and the symptom stays."""

import pytest

from tests.support.looping import RED, Looper

PIPED = RED.removeprefix("Exit code 1\n")


def checks_before(agent, result, between, command="pytest", most=14):
    """How many checks had run at the first warning, and at the first denial."""
    warned = None
    for number in range(most):
        between(number)
        reply = agent.bash(command, result(number) if callable(result) else result)
        if reply.denied:
            return warned, number
        warned = warned or (number + 1 if reply.context else None)
    return warned, None


@pytest.mark.parametrize(
    ("result", "expected"),
    [
        (RED, (4, 6)),
        (PIPED, (4, 6)),
        ("Exit code 1", (4, 6)),
        (lambda n: f'Exit code 1\n  File "cart.py", line {10 + n}\nKeyError: 3', (4, 6)),
    ],
)
def test_it_warns_first_and_denies_after_more_edits(machine, result, expected):
    agent = Looper(machine)
    assert checks_before(agent, result, lambda _: agent.edit(), "./show.sh") == expected


def test_assisted_warns_once_and_later(machine):
    agent = Looper(machine, "assisted")
    assert checks_before(agent, RED, lambda _: agent.edit()) == (5, None)
    assert len(agent.trips) == 1


@pytest.mark.parametrize("output", ["ValueError: no total", "total is 3"])
def test_an_output_without_a_verdict_is_weighed_and_warned_of_first(machine, output):
    agent = Looper(machine)
    between = lambda n: agent.edit(f"rate = {n}", f"rate = {n + 1}")  # noqa: E731
    warned, denied = checks_before(agent, output, between, "./show.sh", most=20)
    assert 4 <= warned < denied - 1


def test_reading_its_own_edit_again_is_no_finding(machine):
    agent = Looper(machine)
    between = lambda n: (agent.read("cart.py", f"version {n}"), agent.edit())  # noqa: E731
    assert checks_before(agent, RED, between) == (4, 6)


def test_a_failure_that_stands_while_edits_move_from_file_to_file_is_not_their_subject(machine):
    agent = Looper(machine)
    assert checks_before(agent, RED, lambda n: agent.edit(name=f"{n}.py")) == (None, None)


def test_a_check_that_is_due_for_denial_runs_once_the_work_reaches_new_ground(machine):
    agent = Looper(machine)
    assert checks_before(agent, RED, lambda _: agent.edit(), most=6) == (4, None)
    agent.read("tax.py")
    agent.edit(name="tax.py")
    assert not agent.bash("pytest", "8 passed")


def test_an_edit_and_its_check_in_one_reply_count(machine):
    agent = Looper(machine)
    for number in range(4):
        edit = agent.entry("Edit", file_path="/src/cart.py", old_string=f"a{number}", new_string=f"b{number}")
        check = agent.entry("Bash", command="pytest")
        agent.before(edit)
        agent.before(check)
        agent.after((edit, "Updated."), (check, RED))
    assert agent.trips == [(8, "D2", "warn")]


def test_edits_through_the_shell_count(machine):
    agent = Looper(machine)
    assert checks_before(agent, PIPED, lambda n: agent.bash(f"sed -i 's/{n}/x/' cart.py")) == (4, 6)


@pytest.mark.parametrize(
    ("command", "result"),
    [
        ("pytest", "8 passed in 0.2s"),
        ("pytest", "Error: refused (expected)\n8 passed"),
        ("npm run lint", "> eslint ."),
        ("tsc", ""),
        ("./smoke.sh", "all ok"),
        ("git status", "modified: cart.py"),
        ("./bench.sh", lambda n: f"took {n + 1}.5s"),
        ("./suite.sh", lambda n: f"Command running in background with ID: b{n}x."),
        ("pytest > log", "Exit code 1"),
        ("pytest", lambda n: f"Exit code 1\n{20 - n} failed"),
        ("pytest", lambda n: f"Exit code 1\n{20 - n // 3} failed"),
        ("pytest", lambda n: RED if n % 3 else "8 passed"),
    ],
)
def test_healthy_checks_pass_in_silence(machine, command, result):
    agent = Looper(machine)
    between = lambda n: agent.edit(f"rate = {n}", f"rate = {n + 1}")  # noqa: E731
    assert checks_before(agent, result, between, command) == (None, None)


def test_a_script_whose_output_survives_edits_of_many_files_is_a_refactoring(machine):
    agent = Looper(machine)
    assert checks_before(agent, "total is 3", lambda n: agent.edit(name=f"{n}.py"), "./show.sh") == (
        None,
        None,
    )


def test_after_a_denial_a_new_edit_can_be_checked(machine):
    agent = Looper(machine)
    checks_before(agent, RED, lambda _: agent.edit())
    assert agent.bash("pytest", RED).denied
    agent.edit()
    assert not agent.bash("pytest", "8 passed")


def test_going_on_with_blind_edits_ends_in_a_halt(machine):
    agent = Looper(machine)
    for _ in range(12):
        agent.edit()
        agent.bash("pytest", RED)
    assert [action for *_, action in agent.trips] == ["warn", "deny", "deny", "halt"]


def test_undoing_several_edits_once_each_is_tidying_up(machine):
    agent = Looper(machine)
    pairs = [(f"line {n}", f"print({n})") for n in range(6)]
    for old, new in [*pairs, *((new, old) for old, new in pairs)]:
        assert not agent.edit(old, new)


def test_writing_two_versions_in_turn_is_going_back_and_forth(machine):
    agent = Looper(machine)
    for number in range(6):
        agent.call("Write", "Written", file_path="/src/a.py", content=f"version {number % 2}")
    assert agent.trips == [(4, "D2", "warn"), (6, "D2", "deny")]


def test_an_error_that_only_the_failure_hook_flags_is_a_symptom_too(machine):
    agent = Looper(machine)
    for number in range(4):
        entry = agent.entry("mcp__db__query", sql=f"select {number}")
        agent.before(entry)
        agent.send("PostToolUseFailure", **entry)
        agent.after((entry, "The database is asleep."))
    assert agent.trips == [(4, "D2", "warn")]
