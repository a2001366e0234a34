"""Transcripts as events."""

import json
import sys

import pytest

from breaker import harnesses
from breaker.harnesses import fast_json
from breaker.harnesses.reader import Detail, parse_line
from breaker.harnesses.transcripts import READABLE, NotATranscript, Transcript, is_within, usual_files
from breaker.model import events
from tests.support.history import PastClaude, past_codex
from tests.support.payloads import transcript as captured


def story(path):
    """The calls' events, as ("try" or a status, number, kind)."""
    return [
        (each.result.status if isinstance(each, events.Finished) else "try", each.call.number, each.call.kind)
        for each in Transcript(path).events()
        if isinstance(each, events.Attempted | events.Finished)
    ]


def use(id, tool="Bash", message="m1", **arguments):
    block = {"type": "tool_use", "id": id, "name": tool, "input": arguments or {"command": "./job"}}
    return {"type": "assistant", "message": {"id": message, "content": [block]}}


def answer(id, text="text", **flags):
    return {
        "type": "user",
        "message": {"content": [{"type": "tool_result", "tool_use_id": id, "content": text, **flags}]},
    }


def saved(machine, *lines, **style):
    path = machine.root / "session.jsonl"
    path.write_text("".join(json.dumps(line, **style) + "\n" for line in lines))
    return path


def test_a_replys_attempts_come_before_its_results_wherever_those_stand(machine):
    path = saved(machine, answer("b"), use("a"), answer("a", is_error=True), use("b"), use("c", message="m2"))
    assert story(path) == [
        ("try", 1, "run"),
        ("try", 2, "run"),
        ("failed", 1, "run"),
        ("ok", 2, "run"),
        ("try", 3, "run"),
    ]


def test_a_result_that_comes_after_the_next_reply_is_not_lost(machine):
    path = saved(machine, use("a"), use("b", message="m2"), answer("a"))
    assert ("ok", 1, "run") in story(path)


@pytest.mark.parametrize(
    ("text", "attempted"),
    [
        ("<tool_use_error>No match</tool_use_error>", False),
        ("Found 2 matches", False),
        ("EACCES: denied", True),
    ],
)
def test_an_edit_that_does_not_validate_has_no_attempt(machine, text, attempted):
    path = saved(machine, use("a", "Edit", file_path="/a"), answer("a", text, is_error=True))
    assert story(path) == [("try", 1, "edit")] * attempted + [("failed", 1, "edit")]


def test_relayed_subagent_lines_count_unless_the_subagent_has_a_file(machine):
    relayed = {"type": "progress", "data": {"type": "agent_progress", "agentId": "x", "message": use("b")}}
    path = saved(machine, use("a"), relayed)
    agents = lambda: [e.agent for e in Transcript(path).events() if isinstance(e, events.Attempted)]  # noqa: E731
    assert agents() == ["", "x"]
    (folder := path.with_suffix("") / "subagents").mkdir(parents=True)
    (folder / "agent-x.jsonl").write_text(json.dumps(use("b")))
    assert agents() == ["", "x"]


def test_a_bom_crlf_blank_and_broken_lines(machine):
    path = saved(machine, use("a"), [1], {"type": "assistant", "message": 5}, answer("a"))
    path.write_bytes(b"\xef\xbb\xbf" + path.read_bytes().replace(b"\n", b"\r\n\r\n") + b'{"type": "us')
    transcript = Transcript(path)
    first, *_ = transcript.events()
    assert isinstance(first, events.Opened)
    assert (transcript.broken, transcript.calls) == (3, 1)
    assert story(path) == [("try", 1, "run"), ("ok", 1, "run")]


@pytest.mark.parametrize("data", [b"", b"notes\n", b'{"type": "user"}\n', b"\xff\xfe\0\1"])
def test_other_files_are_no_transcripts(machine, data):
    (path := machine.root / "other.jsonl").write_bytes(data)
    with pytest.raises(NotATranscript, match=r"other\.jsonl"):
        Transcript(path)


def test_a_projects_history(machine, monkeypatch):
    own = [PastClaude(machine, name, machine.project / folder).prompt().path for name, folder in ["a.", "bs"]]
    PastClaude(machine, "c", f"{machine.project}-other").prompt()
    past_codex(machine, "parent", 10)
    past_codex(machine, "child", 10, parent="parent")
    found = usual_files(machine.project)
    assert [path.name for path in found] == ["a.jsonl", "b.jsonl", "rollout-parent.jsonl"]
    assert list(Transcript(found[2]).subagent_files()) == ["child"]
    monkeypatch.setenv("CLAUDE_CONFIG_DIR", str(own[0].parents[2].rename(machine.root / "moved")))
    monkeypatch.setenv("CODEX_HOME", str(machine.root / "empty"))
    assert [path.name for path in usual_files()] == ["a.jsonl", "c.jsonl", "b.jsonl"]


def codex(machine, *calls):
    """Each call is a name, its arguments, its output, and any items that were recorded meanwhile."""
    lines = [{"type": "session_meta", "payload": {"id": "s", "cwd": "/p"}}]
    for id, (name, arguments, output, *items) in enumerate(calls):
        text = arguments if isinstance(arguments, str) else json.dumps(arguments)
        call = {"type": "function_call", "call_id": f"c{id}", "name": name, "arguments": text}
        lines += [
            {"type": "response_item", "payload": call},
            *({"type": "event_msg", "payload": {"type": "item_completed", "item": item}} for item in items),
            {
                "type": "response_item",
                "payload": {"type": "function_call_output", "call_id": f"c{id}", "output": output},
            },
        ]
    return saved(machine, *lines)


def chunk(state, output="", id="a1"):
    return (
        f"Chunk ID: {id}\nWall time: 0.5 seconds\nProcess {state}\nOriginal token count: 3\nOutput:\n{output}"
    )


def test_codex_headers_are_not_output(machine):
    calls = [("exec_command", {"cmd": "./job"}, chunk("exited with code 0", "", id)) for id in ("a1", "b2")]
    results = [
        e.result for e in Transcript(codex(machine, *calls)).events() if isinstance(e, events.Finished)
    ]
    assert [result.digest for result in results] == ["", ""]


def test_a_long_codex_command_gets_the_result_of_its_last_poll(machine):
    running, poll = chunk("running with session ID 7"), {"session_id": 7, "chars": ""}
    path = codex(
        machine,
        ("exec_command", {"cmd": "./job"}, running),
        ("write_stdin", poll, running),
        ("write_stdin", poll, chunk("exited with code 1", "boom")),
    )
    assert [each for each in story(path) if each[0] != "try"] == [
        ("ok", 2, "wait"),
        ("failed", 1, "run"),
        ("failed", 3, "wait"),
    ]


@pytest.mark.parametrize(
    ("source", "kind"),
    [
        ("text(await tools.exec_command({cmd: 'cat a.py'}))", "read"),
        ('const r = await tools.write_stdin({"session_id": 7, "chars": ""}); text(r.output)', "wait"),
        (
            'const p = "*** Begin Patch\\n*** Add File: a\\n+x\\n*** End Patch"; await tools.apply_patch(p)',
            "edit",
        ),
        ("text(ALL_TOOLS.length)", "other"),
    ],
)
def test_a_code_mode_cell_is_the_call_inside_it(machine, source, kind):
    path = codex(machine, ("exec", source, "Script completed\nWall time 0.1 seconds\nOutput:\n"))
    assert story(path) == [("try", 1, kind), ("ok", 1, kind)]


def test_a_cells_recorded_commands_bring_their_exit_codes(machine):
    item = {"type": "CommandExecution", "id": "exec-1", "command": ["bash", "-lc", "./job"], "exit_code": 2}
    path = codex(machine, ("exec", 'await tools.exec_command({cmd: "./job"})', "Script completed", item))
    assert story(path) == [("try", 1, "run"), ("failed", 1, "run")]


def test_a_recorded_folder_with_a_nul_is_in_no_project(tmp_path):
    assert is_within(f"{tmp_path}/src", str(tmp_path))
    assert not is_within(f"{tmp_path}/s\0rc", str(tmp_path))


@pytest.mark.parametrize(
    "style", [{"separators": (",", ":")}, {"sort_keys": True}], ids=["usual", "rewritten"]
)
@pytest.mark.parametrize("harness", READABLE)
def test_less_detail_gives_the_same_tokens_and_as_many_calls(machine, harness, style):
    transcript = Transcript(saved(machine, *captured(harness), **style))
    full, calls = list(transcript.events(Detail.FULL)), transcript.calls
    outline, spending = list(transcript.events(Detail.OUTLINE)), list(transcript.events(Detail.SPENDING))

    def tokens(some):
        spent = [each for each in some if isinstance(each, events.Spent)]
        return {each.message or number: each.tokens for number, each in enumerate(spent)}

    assert tokens(full) == tokens(outline) == tokens(spending) != {}
    attempts = sum(isinstance(each, events.Attempted) for each in outline)
    assert attempts + len(transcript.counted) == calls > 0
    assert not any(isinstance(each, events.Attempted) for each in spending)


@pytest.mark.parametrize("harness", READABLE)
def test_an_outline_is_the_same_without_msgspec(machine, harness, monkeypatch):
    transcript = Transcript(saved(machine, *captured(harness)))
    fast = list(transcript.events(Detail.OUTLINE))
    monkeypatch.setitem(sys.modules, "msgspec.json", None)
    monkeypatch.setattr(fast_json, "parser", fast_json.parser.__wrapped__)
    assert fast_json.parser() is parse_line
    assert list(transcript.events(Detail.OUTLINE)) == fast


@pytest.mark.parametrize(
    "raw", [b'{"a":1}', b'\xef\xbb\xbf{"a":1}\r\n', b'{"a":"\xff"}', b'{"a":"\\ud83d"}', b'{"a":1e999}']
)
def test_the_fast_parser_reads_what_the_hooks_parser_does(raw):
    assert fast_json.parser()(raw) == parse_line(raw) != {}


def test_the_hook_gets_a_sessions_files_from_the_main_one(machine):
    past = PastClaude(machine, "s").bash(agent="a1")
    assert harnesses.transcript_files("claude", str(past.path)) == {
        "": str(past.path),
        "a1": str(past.path.with_suffix("") / "subagents" / "agent-a1.jsonl"),
    }
    assert harnesses.transcript_files("gemini", "unwritten.jsonl") == {"": "unwritten.jsonl"}
    assert harnesses.transcript_files("claude", None) == {}
