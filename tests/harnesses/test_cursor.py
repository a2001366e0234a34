"""Cursor cannot be run in a test, so these sessions are scripted from its documented contract."""

import itertools
import json
import time

import pytest

from breaker import hook
from tests.support.payloads import payload


class Cursor:
    def __init__(self, machine, installed_for=("cursor",)):
        self.machine, self.installed_for, self.ids = machine, installed_for, itertools.count()

    def send(self, name, **changes):
        sent = payload("cursor", name, self.machine, **changes)
        replies = [
            reply for harness in self.installed_for if (reply := hook.respond(harness, sent, time.time()))
        ]
        assert len(replies) <= 1
        return replies[0] if replies else {}

    def call(self, ending="postToolUseFailure", **fields):
        fields["tool_use_id"] = f"call-{next(self.ids)}"
        if denial := self.send("preToolUse", **fields):
            self.send("postToolUseFailure-denied", **fields)
        return denial or self.send(ending, **fields)


@pytest.mark.parametrize("installed_for", [["cursor"], ["claude"], ["cursor", "claude"]], ids="+".join)
def test_3_of_12_looping_calls_run_and_the_model_sees_why(machine, installed_for):
    machine.configure(preset="unattended")
    cursor = Cursor(machine, installed_for)
    replies = [cursor.call() for _ in range(12)]
    assert [reply.get("permission") for reply in replies] == [None] * 3 + ["deny"] * 9
    assert "breaker denied this call" in replies[3]["user_message"]
    assert "breaker pause" not in json.dumps(replies)
    assert [incident["action"] for incident in machine.incidents()] == ["deny", "deny", "halt"]
    cursor.send("beforeSubmitPrompt")
    assert cursor.call() == {}


def test_a_warning_comes_with_the_result(machine):
    cursor = Cursor(machine)
    (warning,) = filter(None, [cursor.call() for _ in range(8)])
    assert list(warning) == ["additional_context"]


def test_healthy_work_passes_in_silence(machine):
    machine.configure(preset="unattended")
    cursor = Cursor(machine)
    terminal = {"file_path": f"{machine.home}/.cursor/projects/project/terminals/1.txt"}
    for number in range(10):
        edit = {"file_path": "app.py", "content": f"x = {number}\n"}
        tests = json.dumps({"output": f"{10 - number} failed", "exitCode": 1})
        assert cursor.call("postToolUse", tool_name="Write", tool_input=edit, tool_output="{}") == {}
        assert cursor.call("postToolUse", tool_output=tests) == {}
    for _ in range(6):
        assert cursor.call("postToolUse", tool_name="Read", tool_input=terminal, tool_output="{}") == {}


def test_a_budget_trips_in_the_turn_after_it_is_spent(machine):
    machine.configure(preset="unattended", budget={"sessionTokens": 2400})
    cursor = Cursor(machine)
    assert cursor.call("postToolUse") == {}
    cursor.send("stop")
    cursor.send("beforeSubmitPrompt")
    assert "2,400 tokens" in cursor.call("postToolUse")["user_message"]


def test_the_goal_comes_back_after_a_compaction(machine):
    cursor = Cursor(machine)
    cursor.send("beforeSubmitPrompt")
    assert cursor.send("preCompact") == {}
    assert "Make the failing build pass." in cursor.call("postToolUse")["additional_context"]
