"""Loops and false alarms that people have reported of coding agents and of other guards."""

import os

import pytest

from tests.support.looping import NO_MATCH, RED, Clock, Looper


@pytest.fixture
def agent(machine):
    return Looper(machine)


def actions(agent):
    return [action for *_, action in agent.trips]


def run(laps, lap):
    for number in range(laps):
        lap(number)


class TestRealLoops:
    def test_a1_an_install_that_times_out_in_a_subagent(self, agent):
        clock = agent.clock = Clock()
        child = agent.subagent("child")
        moved = "Command did not complete within its 120s timeout and was moved to the background (ID: b{}k)."
        run(8, lambda n: clock.slow_bash(child, 120, "npm install", moved.format(n)))
        assert actions(agent) == ["deny", "deny", "halt"]

    def test_a2_a_search_that_succeeds_again_and_again(self, agent, snapshot):
        run(3, lambda _: agent.bash("grep -rn total src", "cart.py:3: total"))
        assert agent.bash("grep -rn total src").reason == snapshot

    @pytest.mark.posix("expects POSIX paths")
    def test_a3_reading_a_file_and_failing_the_same_edit(self, agent, snapshot):
        run(3, lambda _: (agent.read("cart.py"), agent.edit("a", "b", result=NO_MATCH.format("a"))))
        assert agent.trips == []
        assert agent.read("cart.py").denied
        assert agent.edit("a", "b", result=NO_MATCH.format("a")).context == snapshot

    def test_a4_a_varying_call_between_equal_failures(self, agent, snapshot):
        run(3, lambda _: (agent.bash("pytest", RED), agent.learn()))
        assert agent.bash("pytest").reason == snapshot

    @pytest.mark.posix("expects POSIX paths")
    def test_a5_adding_and_removing_the_same_code(self, agent, snapshot):
        replies = []
        for number in range(5):
            replies.append(agent.edit(*("x = 1", "x = 2")[:: -1 if number % 2 else 1]))
            agent.bash("pytest", f"Exit code 1\n{number % 2 + 1} failed")
        assert agent.trips[:2] == [(5, "D2", "warn"), (9, "D2", "deny")]
        assert replies[4].reason == snapshot

    def test_a6_rewrites_while_the_same_tests_fail(self, agent, snapshot):
        replies = [(agent.edit(), agent.bash("pytest | tail", RED))[1] for _ in range(7)]
        assert [replies[3].context, replies[6].reason] == snapshot

    def test_a7_times_and_pids_in_the_error(self, agent):
        assert (
            agent.until_trip(lambda n: agent.bash("./up", f"Exit code 1\n10:01:0{n} pid {n}1 refused")) == 4
        )

    def test_a8_a_duplicate_message_with_a_new_id_each_time(self, agent):
        run(8, lambda n: agent.call("mcp__chat__send", f'{{"message_id": "m{n}"}}', text="Hello"))
        assert actions(agent) == ["deny", "deny", "halt"]

    def test_a9_reading_the_same_files_after_every_compaction(self, agent, snapshot):
        run(3, lambda _: ([agent.read(name) for name in "abc"], agent.compact()))
        assert agent.trips == []
        assert agent.read("a").reason.replace(os.path.abspath("/src/a"), "/src/a") == snapshot

    def test_a10_compactions_and_no_patch_get_advice(self, agent, snapshot):
        replies = [(agent.compact(), agent.learn())[1] for _ in range(6)]
        assert agent.trips == [(5, "D3", "warn")]
        assert replies[4].context == snapshot

    def test_a11_many_short_waits_get_advice_with_their_cost(self, agent, snapshot):
        agent.spend(cache_read_input_tokens=155_000)
        replies = [agent.call("TaskOutput", "<status>running</status>", task_id="t") for _ in range(45)]
        assert agent.trips == [(31, "D4", "warn")]
        assert replies[30].context == snapshot

    def test_a12_a_second_sweep_of_an_unchanged_file(self, agent, snapshot):
        run(8, lambda n: agent.read("big.py", offset=1 + 40 * n, limit=40))
        replies = [agent.read("big.py", offset=20 + 40 * n, limit=40) for n in range(6)]
        assert agent.trips == [(12, "D3", "warn")]
        assert replies[3].context == snapshot

    @pytest.mark.parametrize("tool", ["Agent", "Bash"], ids=["a13", "a14"])
    def test_a13_a14_subagents_share_one_budget(self, machine, tool):
        agent = Looper(machine, budget={"sessionUsd": 5, "softPct": 0})
        children = [agent.subagent(name) for name in "abc"]
        for child in children:
            assert not child.bash("ls", child.agent)
            child.spend(cache_read_input_tokens=10_000_000)
        assert children[0].call(tool, "", command="ls src", prompt="Go on.").denied

    def test_a15_a_denied_command_that_is_sent_again(self, agent):
        run(12, lambda _: agent.bash("pytest", RED))
        assert agent.trips == [(4, "D2", "deny"), (5, "D2", "deny"), (6, "D2", "halt")]

    def test_a16_calls_that_another_gate_blocks(self, agent):
        assert (
            agent.until_trip(lambda _: agent.bash("git push", "PreToolUse:Bash hook error: not on main")) == 4
        )

    def test_a17_the_same_error_from_different_calls(self, agent, snapshot):
        error = "Exit code 1\nAssertionError: no element has the class hero"
        replies = [(agent.learn(), agent.bash(f"node probe.js v{n}", error))[1] for n in range(7)]
        assert agent.trips == [(8, "D2", "warn"), (14, "D2", "deny")]
        assert replies[3].context == snapshot
        assert not agent.bash("node list-classes.js", "banner")


class TestFalseAlarms:
    @pytest.fixture(autouse=True)
    def nothing_is_said(self, agent):
        yield
        assert agent.trips == []

    def test_b1_polling_that_advances(self, agent):
        run(15, lambda n: agent.bash("./job-status 7", f"{n} of 15 suites"))

    def test_b2_a_requested_poll_with_equal_results(self, agent):
        run(8, lambda _: agent.bash("sleep 300; ./status", "pending"))
        run(8, lambda _: (agent.bash("sleep 300"), agent.bash("./status", "pending")))

    def test_b3_the_harnesss_own_way_to_wait(self, agent):
        run(20, lambda _: agent.call("Read", "compiling", file_path="/tmp/s/tasks/b1.output"))

    def test_b4_polling_fewer_children_as_they_finish(self, agent):
        for child in [1, 2, 3, 4, 5, 6, *[5, 6] * 6]:
            agent.call("TaskOutput", "<status>running</status>", task_id=child)

    def test_b5_pages_of_one_file(self, agent):
        run(20, lambda n: agent.read("big.py", offset=1 + 40 * n, limit=40))
        run(20, lambda n: agent.bash(f"sed -n '{40 * n + 1},{40 * n + 40}p' other.py", f"page {n}"))

    def test_b6_page_numbers_in_arguments(self, agent):
        run(15, lambda n: agent.call("mcp__issues__list", f"issue {n}", page=n))

    def test_b7_tests_after_each_fix_and_one_revert(self, agent):
        run(6, lambda n: (agent.edit(f"a{n}", f"b{n}"), agent.bash("pytest", f"Exit code 1\n{9 - n} failed")))
        agent.edit("b5", "a5")
        agent.bash("pytest", "Exit code 1\n5 failed")

    def test_b8_moving_files_and_fixing_imports(self, agent):
        for number in range(12):
            agent.bash(f"grep -rl name{number} .", "main.py")
            agent.bash(f"mv name{number}.py lib/")
            agent.edit(name="main.py")

    def test_b9_one_test_run_in_each_of_several_subagents(self, agent):
        run(6, lambda n: agent.subagent(f"child{n}").bash("npm test", RED))

    def test_b10_many_different_shell_calls(self, agent):
        run(18, lambda n: agent.bash(f"./inspect {n}", f"finding {n}"))

    def test_b11_probes_that_exit_1(self, agent):
        for number in range(6):
            agent.bash(f"grep name{number} a.py", "Exit code 1")
            agent.bash(f"diff a{number} b{number}", f"Exit code 1\n< line {number}")
            agent.bash(f"pytest test_{number}.py", f"Exit code 1\nFAILED test_{number}.py")

    def test_b12_retries_with_backoff(self, agent):
        run(6, lambda n: (agent.bash("./fetch", "Exit code 22\nerror: 429"), agent.bash(f"sleep {2**n}")))

    def test_b15_a_data_set_block_by_block(self, agent):
        run(
            25, lambda n: (agent.read("data.csv", offset=1 + n * 9, limit=9), agent.bash("./sum", f"sum {n}"))
        )


def test_b4_polling_a_finished_task_counts(agent):
    assert agent.until_trip(lambda _: agent.call("TaskOutput", "<status>completed</status>", task_id=1)) == 4


def test_b13_a_persons_prompt_clears_the_trip(agent):
    assert agent.until_trip(lambda _: agent.bash("pytest", RED)) == 4
    agent.prompt("I restarted the database. Try again.")
    assert not agent.bash("pytest", RED)


def test_b14_denials_do_not_keep_the_block_alive(agent):
    run(5, lambda _: agent.bash("pytest", RED))
    assert actions(agent) == ["deny", "deny"]
    assert not agent.bash("git log -1", "a commit")
