import json

import pytest

from breaker.harnesses.transcripts import Transcript, usual_files
from breaker.model.events import Finished, Prompted
from tests.support.payloads import transcript

PLACES = {
    "gemini": ".gemini/tmp/project/chats/session-1.jsonl",
    "copilot": ".copilot/session-state/1/events.jsonl",
}


@pytest.fixture(params=PLACES)
def path(request, machine):
    path = machine.home / PLACES[request.param]
    path.parent.mkdir(parents=True)
    text = "".join(json.dumps(line) + "\n" for line in transcript(request.param))
    path.write_text(text.replace("/home/user/project", json.dumps(str(machine.project))[1:-1]))
    if request.param == "gemini":
        (path.parent.parent / ".project_root").write_text(str(machine.project))
    return path


def test_it_is_found_for_its_own_project_alone(path, machine):
    assert usual_files() == usual_files(machine.project) == [path]
    assert usual_files(str(machine.root / "another")) == []


def test_its_prompt_and_its_call(path):
    events = list((opened := Transcript(path)).events())
    assert [event.text for event in events if isinstance(event, Prompted)] == ["Do the task."]
    results = [(event.call.label, event.result.excerpt) for event in events if isinstance(event, Finished)]
    assert (results, opened.calls, opened.broken) == ([("echo hello", "hello")], 1, 0)


def test_it_is_listed_with_each_message_counted_once(path, machine):
    row = json.loads(machine.breaker("sessions", "--all", "--json").stdout)
    assert (row["calls"], row["tokens"]["input"], row["folder"]) == (1, 1800, str(machine.project))


def test_a_session_id_that_is_no_file_name(path):
    lines = path.read_text().replace('"sessionId": "', '"sessionId": "' + "9" * 5000)
    path.write_text(lines)
    assert any(isinstance(event, Finished) for event in Transcript(path).events())
