"""`breaker mcp`, driven over stdio by the SDK's own client."""

import asyncio
import sys

from mcp import Client, StdioServerParameters

from tests.support.secrets import PLANTED

HANDOFF = {"goal": "Port the importer.", "status": "The parser is done.", "next_steps": ["Dates.", "Docs."]}
FAILURE = {"session_id": "own", "model": "gpt-5.5", "tool": "bash", "ok": False, "context_tokens": 0}


def talk(machine, *calls):
    """The server's tools, and the result of each call."""

    async def conversation():
        server = StdioServerParameters(
            command=sys.executable, args=["-m", "breaker", "mcp"], env=machine.env, cwd=machine.project
        )
        async with Client(server) as client:
            tools = (await client.list_tools()).tools
            return tools, [await client.call_tool(name, arguments) for name, arguments in calls]

    return asyncio.run(conversation())


def text(result):
    return result.content[0].text


def test_the_client_drives_all_four_tools(machine):
    machine.configure(preset="unattended")
    machine.write_config(preset="unattended", budget={"sessionUsd": 900})
    leak, secret = PLANTED[0]
    tools, (nothing, saved, resumed, *recorded, status) = talk(
        machine,
        ("resume", {}),
        ("take_break", HANDOFF | {"gotchas": f"The key is {leak}", "files": ["importer.py"]}),
        ("resume", {}),
        *[("record_event", FAILURE | {"args": {"command": "make"}, "output": "No targets.", "exit_code": 2})]
        * 6,
        ("status", {"session_id": "own"}),
    )
    assert [tool.name for tool in tools] == ["take_break", "resume", "status", "record_event"]
    for tool in tools:
        assert (tool.annotations.destructive_hint, tool.annotations.open_world_hint) == (False, False)
        assert "project" in set(tool.input_schema["properties"]) - set(tool.input_schema.get("required", []))

    assert text(nothing) == "This project has no handoff."
    written = (machine.project / text(saved).removeprefix("Saved ")).read_text()
    assert "## Next steps\n\n- Dates.\n- Docs.\n\n## Files\n\n- importer.py\n\n## Gotchas" in written
    assert secret not in written
    assert written.strip() in text(resumed)

    answers = [result.structured_content for result in recorded]
    assert answers[0] == {"verdict": "pass", "score": 0, "break_suggested": False, "message": ""}
    assert [answer["verdict"] for answer in answers] == ["pass"] * 3 + ["warn", "warn", "halt"]
    assert "tracker own · gpt-5.5 · 6 calls" in text(status)
    assert "halted this turn" in text(status) and "breaker pause" not in text(status)
    assert "config accept" not in text(status)


def test_project_chooses_the_folder_and_mistakes_name_their_cause(machine):
    (other := machine.root / "other").mkdir()
    there = {"project": str(other)}
    _, (_, _, resumed, status, *mistakes) = talk(
        machine,
        ("take_break", HANDOFF | there),
        ("record_event", FAILURE | there),
        ("resume", there),
        ("status", there),
        ("take_break", HANDOFF | {"next_steps": [" "]}),
        ("resume", {"project": "nowhere"}),
        ("status", {"session_id": "unknown"}),
        ("record_event", FAILURE | {"kind": "shell"}),
    )
    assert "The parser is done." in text(resumed)
    assert "tracker own" in text(status)
    causes = "needs its next steps", "nowhere is not a folder", "starts with 'unknown'", "'read', 'search'"
    for mistake, cause in zip(mistakes, causes, strict=True):
        assert mistake.is_error and cause in text(mistake)
    assert not machine.state.exists()


def test_without_the_extra_it_gives_the_install_command(machine):
    code = "import sys; sys.modules['mcp'] = None; from breaker.cli.app import main; main()"
    done = machine.run(sys.executable, "-c", code, "mcp")
    assert (done.returncode, done.stdout) == (1, "")
    assert "install" in done.stderr and "[mcp]" in done.stderr


def test_reported_tokens_count_against_the_budget(machine):
    machine.configure(mode="brake", budget={"sessionUsd": 0.75})
    half = FAILURE | {"input_tokens": 20_000, "cache_read": 200_000, "output_tokens": 10_000}
    _, recorded = talk(machine, ("record_event", half), ("record_event", half))
    assert [result.structured_content["verdict"] for result in recorded] == ["pass", "halt"]
