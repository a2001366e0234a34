import json
import time

import pytest

from breaker import hook
from breaker.harnesses.codex import hooks
from breaker.model.events import Finished
from breaker.model.times import parse_time
from tests.real.work import results
from tests.support.payloads import payload

WRITTEN = "2027-01-02T13:00:00Z"


class Rollout:
    def __init__(self, machine):
        self.machine, self.path, self.lines = machine, machine.root / "rollout.jsonl", 0

    def add(self, kind, **fields):
        self.lines += 1
        record = {"timestamp": WRITTEN, "ordinal": self.lines, "type": kind, "payload": fields}
        with self.path.open("a") as file:
            print(json.dumps(record, separators=(",", ":")), file=file)

    def complete(self, turn="turn-1", **item):
        self.add("event_msg", type="item_completed", turn_id=turn, item=item)

    def payload(self, name, **changes):
        common = {"transcript_path": str(self.path), "turn_id": "turn-1", "session_id": "session-1"}
        return payload("codex", name, self.machine, **common | changes)

    def results(self, name, **changes):
        events = hooks.parse(self.payload(name, **changes), {}, 1.0).events
        return [(event.call.id, event.result.status) for event in events if isinstance(event, Finished)]


@pytest.fixture
def rollout(machine):
    return Rollout(machine)


@pytest.mark.parametrize("printed", [10, 1_000_000])
def test_the_exit_code_is_that_of_the_same_call(rollout, printed):
    rollout.complete(type="CommandExecution", id="call_a", aggregated_output="x" * printed, exit_code=1)
    rollout.complete(type="CommandExecution", id="call_ab", aggregated_output="call_a", exit_code=0)
    assert rollout.results("post_shell_ok", tool_use_id="call_a") == [("call_a", "failed")]
    assert rollout.results("post_shell_ok", tool_use_id="call_ab") == [("call_ab", "ok")]


@pytest.mark.parametrize("content", [None, b"", b'{"type":"item_completed","id":"call_a"\n', b"\xff\n"])
def test_a_result_counts_without_a_rollout_that_can_be_read(rollout, content):
    if content is not None:
        rollout.path.write_bytes(content)
    assert rollout.results("post_shell_ok", tool_use_id="call_a") == [("call_a", "ok")]


def test_this_turns_failed_mcp_calls_get_their_results_at_the_next_hook(rollout):
    call = {"type": "McpToolCall", "server": "demo", "tool": "fail", "arguments": {}}
    rollout.complete(turn="turn-0", **call, id="earlier", status="failed")
    rollout.complete(**call, id="worked", status="completed")
    rollout.complete(**call, id="broke", status="failed", error={"message": "no such table"})
    assert rollout.results("pre_shell_ok") == [("broke", "failed")]


def test_a_failed_patch_gets_its_result_and_a_later_patch_does_not(machine, rollout):
    def attempt(call_id, seconds_after_the_failure):
        now = parse_time(WRITTEN) + seconds_after_the_failure
        hook.respond("codex", rollout.payload("pre_patch_via_shell_outer", tool_use_id=call_id), now)

    attempt("early", -1)
    error = "Script error:\napply_patch verification failed: Failed to find expected lines"
    rollout.add("response_item", type="custom_tool_call_output", output=[{"text": error}])
    attempt("late", 1)
    attempt("later", 2)
    assert results(machine) == ["failed"]


def test_each_compaction_brings_the_goal_back_once_though_two_installs_report_it(rollout):
    hook.respond(
        "codex", rollout.payload("user_prompt_submit", prompt="Make the failing build pass."), time.time()
    )
    for _ in range(2):
        rollout.add("compacted", message="A summary.")
        first, second = (
            hook.respond("codex", rollout.payload("session_start_compact"), time.time()) for _ in range(2)
        )
        assert "Make the failing build pass." in first["hookSpecificOutput"]["additionalContext"]
        assert second is None


def test_calls_that_a_person_may_have_refused_are_no_loop(machine, rollout):
    machine.configure(preset="unattended")
    for number in range(8):
        assert (
            hook.respond("codex", rollout.payload("pre_shell_ok", tool_use_id=f"call_{number}"), time.time())
            is None
        )
        hook.respond("codex", rollout.payload("permission_request_shell"), time.time())


def test_a_failed_mcp_call_counts_once_however_busy_the_subagents_are(machine, rollout):
    call = {"tool_name": "mcp__demo__fail", "tool_input": {}, "tool_use_id": "broke"}
    hook.respond("codex", rollout.payload("pre_shell_ok", **call), time.time())
    rollout.complete(type="McpToolCall", server="demo", tool="fail", id="broke", status="failed", error="no")
    for lap in range(2):
        hook.respond("codex", rollout.payload("pre_shell_ok", tool_use_id=f"main-{lap}"), time.time())
        for number in range(40):
            hook.respond(
                "codex", rollout.payload("post_shell_in_subagent", tool_use_id=f"{lap}-{number}"), time.time()
            )
    assert results(machine).count("failed") == 1


def test_the_same_words_typed_again_in_one_turn_end_a_halt_again(machine, rollout):
    machine.configure(preset="unattended")
    for minute in range(2):
        now = 1e9 + 60 * minute
        hook.respond("codex", rollout.payload("user_prompt_submit", prompt="go on"), now)
        calls = (rollout.payload("pre_shell_ok", tool_use_id=f"{minute}-{number}") for number in range(6))
        assert [bool(hook.respond("codex", call, now)) for call in calls] == [False] * 3 + [True] * 3
