"""Everyday work that repeats itself on the surface, and the loops that lie next to it."""

import pytest

from tests.support.looping import RED, Clock, Looper

LAPS = 14
PENDING = "Exit code 8\nlint\tpass\t12s\nunit\tpending\t0"


def rewrite(agent, n):
    agent.edit(f"width = {n}", f"width = {n + 1}")


def a_test_stays_red_through_a_refactoring(agent, n):
    agent.read(f"part{n}.py")
    agent.edit(name=f"part{n}.py")
    agent.bash("pytest", RED)


def a_known_failure_beside_tests_that_turn_green(agent, n):
    agent.edit(name="test_shop.py")
    agent.bash("pytest test_shop.py", f"Exit code 1\nFAILED test_shop.py::test_{n}")
    agent.edit()
    agent.bash("pytest test_shop.py", f"{n} passed")
    agent.bash("ruff check", "Exit code 1\nold.py:3:1: F401 unused import\nFound 1 error.")


def a_known_failure_while_the_suite_grows(agent, n):
    agent.edit()
    agent.bash("pytest", f"Exit code 1\nFAILED test_old.py::test_clock\n1 failed, {n} passed")


def a_lint_warning_in_every_run(agent, n):
    rewrite(agent, n)
    agent.bash("npm run lint", "old.js\n  3:1  warning  no-console\n\n✖ 1 problem (0 errors, 1 warning)")


def git_between_edits(agent, n):
    rewrite(agent, n)
    agent.bash("git status --short", " M cart.py")
    agent.bash("git diff --stat", " cart.py | 2 +-")
    agent.bash("git add -A")


def a_script_that_says_what_it_wrote(agent, n):
    rewrite(agent, n)
    agent.bash("python plot.py", "Saved figure.png")


def a_generator_whose_product_changes(agent, n):
    rewrite(agent, n)
    agent.bash("python plot.py", "figure.png: 3 series")
    agent.read("figure.png", f"image {n}")


def paging_in_a_browser(agent, n):
    agent.call("mcp__browser__browser_click", "Clicked", element="Next")
    agent.call("mcp__browser__browser_snapshot", f"page {n}")


def scrolling_with_a_new_file_for_each_screenshot(agent, n):
    agent.call("mcp__browser__browser_press_key", "Pressed", key="PageDown")
    agent.call("mcp__browser__screenshot", f"shot {n}", name=f"{n}.png")


def a_tool_of_any_name_that_moves_things_on(agent, n):
    agent.call("mcp__debugger__next", "Stepped")
    agent.call("mcp__debugger__locals", f"i = {n}")


def the_same_look_at_each_page(agent, n):
    agent.call("mcp__browser__browser_navigate", f"Title {n}", url=f"/page/{n}")
    agent.call("mcp__browser__browser_console_messages", "No messages")


def driving_a_terminal(agent, n):
    agent.bash("tmux send-keys Down")
    agent.bash("tmux capture-pane -p", f"row {n}")


def the_same_cleanup_before_each_experiment(agent, n):
    agent.bash("rm -rf cache")
    agent.bash(f"./measure --size {n}", f"score {n}")


def looking_at_ci_between_other_work(agent, n):
    agent.learn()
    agent.bash("gh pr checks 7", PENDING)


def looking_at_ci_after_each_push(agent, n):
    rewrite(agent, n)
    agent.bash("git commit -am fix && git push", f"pushed commit {n}")
    agent.bash("gh pr checks 7", PENDING)


def one_poll_advances_and_another_does_not(agent, n):
    agent.bash("tail -1 train.log", f"epoch {n}")
    agent.bash("pgrep -c train", "1")


def some_pages_refuse_and_others_answer(agent, n):
    agent.call("WebFetch", "Exit code 1\nRequest failed with status code 403", url=f"https://{n}.example")
    agent.call("WebFetch", f"article {n}", url=f"https://{n}.example/open")


def a_check_after_each_background_task(agent, n):
    agent.bash(f"./serve --variant {n}", f"Command running in background with ID: b{n}x.")
    agent.bash("curl localhost:8000/version", "2.1")


def a_check_after_each_generated_part(agent, n):
    agent.bash(f"./scaffold part{n}", f"Generated part{n}.py")
    agent.bash("pytest", "8 passed")


@pytest.mark.parametrize(
    "lap",
    [
        a_test_stays_red_through_a_refactoring,
        a_known_failure_beside_tests_that_turn_green,
        a_known_failure_while_the_suite_grows,
        a_lint_warning_in_every_run,
        git_between_edits,
        a_script_that_says_what_it_wrote,
        a_generator_whose_product_changes,
        paging_in_a_browser,
        scrolling_with_a_new_file_for_each_screenshot,
        a_tool_of_any_name_that_moves_things_on,
        the_same_look_at_each_page,
        driving_a_terminal,
        the_same_cleanup_before_each_experiment,
        looking_at_ci_between_other_work,
        looking_at_ci_after_each_push,
        one_poll_advances_and_another_does_not,
        some_pages_refuse_and_others_answer,
        a_check_after_each_background_task,
        a_check_after_each_generated_part,
    ],
)
def test_it_passes_in_silence(machine, lap):
    agent = Looper(machine)
    assert agent.until_trip(lambda n: lap(agent, n), most=LAPS) is None


@pytest.mark.parametrize(
    "lap", [paging_in_a_browser, a_tool_of_any_name_that_moves_things_on, driving_a_terminal]
)
def test_on_the_last_page_it_is_a_loop(machine, lap):
    agent = Looper(machine)
    assert agent.until_trip(lambda _: lap(agent, 9), most=LAPS) in (4, 5)


def test_a_failure_is_not_excused_by_another_call_that_advances(machine):
    agent = Looper(machine)
    assert agent.until_trip(lambda n: (agent.bash("./uptime", f"up {n}"), agent.bash("pytest", RED))) == 4


def test_a_failure_is_not_excused_by_the_word_pending(machine):
    agent = Looper(machine)
    assert agent.until_trip(lambda _: (agent.edit(), agent.bash("./specs", "2 pending\n1 failing"))) == 4


def test_polling_without_a_pause_is_told_to_sleep_and_may_then_go_on(machine):
    agent = Looper(machine)
    replies = [agent.bash("gh pr checks 7", PENDING) for _ in range(4)]
    assert "Sleep before asking again" in replies[3].reason
    agent.bash("sleep 60")
    assert not agent.bash("gh pr checks 7", PENDING)


def test_the_same_write_is_a_repeat_whatever_is_read_between(machine):
    agent = Looper(machine)
    write = lambda: agent.call("Write", "Written", file_path="/src/a.py", content="x = 1")  # noqa: E731
    assert agent.until_trip(lambda _: (write(), agent.learn())) == 4


def test_a_remedy_that_answers_a_denial_lets_the_call_run(machine):
    agent = Looper(machine)
    assert agent.until_trip(lambda _: agent.bash("pytest", RED)) == 4
    agent.bash("./database.sh", "listening on 5432")
    assert not agent.bash("pytest", "8 passed")


def test_calls_of_one_reply_that_fail_alike_are_one_attempt(machine):
    clock = Clock()
    agent = Looper(machine, clock=clock)
    entries = [agent.entry("Bash", command=f"gh issue view {n}") for n in range(8)]
    for entry in entries:
        agent.before(entry)
    clock.now += 1
    agent.after(*((entry, "Exit code 4\nBad credentials") for entry in entries))
    agent.bash("gh auth status", "Not logged in")
    assert agent.trips == []


def test_after_variants_of_one_command_another_program_runs(machine):
    agent = Looper(machine)
    for number in range(6):
        agent.bash(f"curl localhost/v{number}", "Exit code 7\nCould not connect")
    assert not agent.bash("ss -ltn", "nothing listens")
    assert agent.bash("curl localhost/v6").denied
