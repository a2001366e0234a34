import subprocess
import time

import pytest

from breaker import hook
from breaker.harnesses.copilot import hooks, tools
from breaker.model.events import Compacted, Spent
from breaker.model.verdict import Verdict
from tests.support.history import read_like_the_hook
from tests.support.payloads import payload, payloads

USAGE = {"model": "gpt-5.4", "inputTokens": 1000, "outputTokens": 50, "cacheReadTokens": 400}


def read(kind, data, **fields):
    return read_like_the_hook("copilot", {"type": kind, "data": data, "id": "line-1", **fields})


def stand_in(reason):
    return hooks.reply(payloads("copilot")["PreToolUse"], Verdict(action="halt", reason=reason))[
        "modifiedArgs"
    ]


def test_usage_gives_the_window_and_the_tokens_of_the_agent_that_spent_them():
    seen, spent = read("session.usage_record", {"usage": USAGE | {"maxPromptTokens": 128_000}}, agentId="sub")
    assert (seen.model, seen.window) == ("gpt-5.4", 128_000)
    assert (spent.agent, spent.tokens.input, spent.tokens.cache_read, spent.tokens.output) == (
        "sub",
        600,
        400,
        50,
    )


def test_only_a_compaction_that_succeeds_is_one():
    done = read("session.compaction_complete", {"success": True, "compactionTokensUsed": USAGE})
    assert [type(event) for event in done] == [Spent, Compacted]
    assert done[0].summed
    assert read("session.compaction_complete", {"success": False}) == []


def test_the_shells_id_does_not_make_a_result_new():
    call = tools.call("Bash", {"command": "make"}, "/project")
    texts = (f"no\n<shellId: {id} completed with exit code 10>" for id in (1, 2))
    first, second = (
        tools.result(call, {"result_type": "success", "text_result_for_llm": text}) for text in texts
    )
    assert (first.status, first.digest) == ("failed", second.digest)


def test_a_subagent_belongs_to_its_parents_session():
    captured = payloads("copilot")
    main, sub = (hooks.parse(captured[name], {}, 1.0) for name in ("PreToolUse", "PreToolUse-in-subagent"))
    assert (sub.session, sub.transcripts) == (main.session, main.transcripts)


@pytest.mark.posix("starts sh")
def test_the_command_that_stands_in_for_a_halted_one_does_nothing_whatever_the_reason_quotes(machine):
    command = stand_in("`touch a` $(touch b)\ntouch c\r\n'; touch d \\\ntouch e")["command"]
    assert subprocess.run(["sh", "-c", command], check=False).returncode == 1
    assert list(machine.project.iterdir()) == []


def test_only_the_stand_ins_permission_is_refused(machine):
    hook.respond("copilot", payload("copilot", "PreToolUse", machine), time.time())
    request = payload(
        "copilot", "permissionRequest", machine, sessionId=payloads("copilot")["Stop"]["session_id"]
    )
    assert hook.respond("copilot", request, time.time()) is None
    reply = hook.respond("copilot", request | {"toolInput": stand_in("It loops.")}, time.time())
    assert reply == {"behavior": "deny", "message": "It loops.", "interrupt": True}


def test_a_background_commands_notification_is_no_persons_prompt():
    text = "<system_notification>\nShell command has completed.\n</system_notification>"
    (prompt,) = hooks.parse(payloads("copilot")["UserPromptSubmit"] | {"prompt": text}, {}, 1.0).events
    assert not prompt.human


def test_calls_from_vs_code_are_left_alone():
    theirs = payloads("copilot")["PreToolUse"] | {"tool_name": "run_in_terminal", "tool_use_id": "1"}
    assert hooks.parse(theirs, {}, 1.0) is None
