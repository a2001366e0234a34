"""What every adapter beside Claude Code's makes of its harness's payloads, and what it answers."""

import json
import os

import pytest

from breaker import harnesses
from breaker.harnesses.presence import setup
from breaker.model.events import Attempted, Finished, Started
from breaker.model.verdict import Verdict
from tests.support.claude import ClaudeSession
from tests.support.payloads import HARNESSES, payloads

every_harness = pytest.mark.parametrize("harness", HARNESSES)
VERDICTS = {
    "warn": Verdict(action="warn", reason="REASON", context=["CONTEXT"], notices=["NOTICE"]),
    "deny": Verdict(action="deny", reason="REASON", notices=["NOTICE"]),
    "halt": Verdict(action="halt", reason="REASON", notices=["NOTICE"], alert="ALERT"),
    "restart": Verdict(restart="PROMPT"),
}
ANSWERED = {
    "codex": ["user_prompt_submit", "pre_shell_ok", "pre_shell_exit1_direct", "post_shell_ok", "stop"],
    "gemini": [
        "BeforeAgent",
        "BeforeTool-shell-ok",
        "AfterTool-shell-ok",
        "AfterTool-read-missing",
        "AfterAgent",
    ],
    "copilot": [
        "UserPromptSubmit",
        "PreToolUse",
        "PreToolUse-patch",
        "PreToolUse-in-subagent",
        "PostToolUse-view",
    ],
    "cursor": ["beforeSubmitPrompt", "preToolUse", "postToolUse", "postToolUseFailure-denied", "stop"],
    "opencode": ["PreToolUse"],
    "pi": ["PreToolUse"],
}


def describe(event):
    words = [type(event).__name__]
    if isinstance(event, Attempted | Finished):
        words += [event.call.kind, *(path.replace(os.sep, "/") for path in event.call.paths)]
    if isinstance(event, Finished):
        words += [event.result.status, "with output" if event.result.digest else "without output"]
    if isinstance(event, Started):
        words.append(event.source)
    return " ".join(words)


@every_harness
def test_events(harness, snapshot):
    lines = []
    for name, payload in payloads(harness).items():
        request = harnesses.hooks(harness).parse(payload, {}, 100.0)
        if not request:
            lines.append(f"{name}: ignored")
            continue
        assert (request.harness, request.folder) == (harness, "/home/user/project")
        assert {(event.at, event.agent) for event in request.events} == {(100.0, request.agent)}
        notes = ["in a subagent"] * bool(request.agent) + ["unheard"] * (not request.model_hears)
        lines.append(f"{name}: {', '.join([*map(describe, request.events), *notes])}")
    assert "\n".join(lines) == snapshot


@every_harness
def test_replies(harness, snapshot):
    reply, captured = harnesses.hooks(harness).reply, payloads(harness)
    lines = [
        f"{name}, {action}: {json.dumps(answer)}"
        for name in ANSWERED[harness]
        for action, verdict in VERDICTS.items()
        if (answer := reply(captured[name], verdict))
    ]
    assert "\n".join(lines) == snapshot


@every_harness
def test_a_pass_is_silence_and_no_reply_grants_a_permission(harness):
    reply = harnesses.hooks(harness).reply
    for payload in payloads(harness).values():
        assert reply(payload, Verdict()) == ({"action": "pass"} if setup(harness).PLUGIN else None)
        for verdict in VERDICTS.values():
            assert not any(word in json.dumps(reply(payload, verdict)) for word in ('"allow"', '"approve"'))


@pytest.mark.parametrize("harness", ["copilot", "cursor"])
def test_payloads_that_come_through_claude_codes_hooks_are_recognised(harness):
    assert {harnesses.sender("claude", payload) for payload in payloads(harness).values()} == {harness}


def test_other_payloads_belong_to_the_harness_that_the_hook_was_installed_for(machine):
    assert harnesses.sender("claude", ClaudeSession(machine).payload("SessionStart")) == "claude"
    assert harnesses.sender("gemini", payloads("gemini")["BeforeAgent"]) == "gemini"
