"""The recipes in docs/api.md, as printed, on the real libraries with a scripted model."""

import asyncio
import re

import pytest
lazy import agents.testing
lazy import langchain_core.language_models.fake_chat_models
lazy import langchain_core.messages
lazy import langchain_core.tools
lazy import pydantic_ai.models.function

from breaker.session import peek
from breaker.track import Tracker
from tests.real.work import actions
from tests.support.outside import REPO

pytestmark = pytest.mark.frameworks

PROMPT = "Make the failing build pass."
INPUT, CACHED, OUTPUT = 3200, 3000, 50


class Work:
    """One run of an agent whose model asks for these commands, one at a time."""

    def __init__(self, commands, raises):
        self.commands, self.raises = commands, raises
        self.ran, self.last_request = [], ""
        self.tracker = Tracker("recipe", "gpt-5.5")
        self.tracker.prompt(PROMPT)

    def shell(self, error):
        def bash(command: str) -> str:
            """Run a command."""
            self.ran.append(command)
            if command != "make":
                return f"Found {command}."
            if self.raises:
                raise error("make: *** No targets.  Stop.")
            return "make: *** No targets.  Stop."

        return bash

    def agent(self, heading, model, tools):
        page = (REPO / "docs" / "api.md").read_text()
        names = {"tracker": self.tracker, "model": model, "tools": tools}
        exec(re.search(rf"### {heading}\n.*?```python\n(.*?)```", page, re.DOTALL)[1], names)
        return names["agent"]


def on_pydantic_ai(work):
    commands = iter(work.commands)

    def reply(messages, info):
        work.last_request, command = str(messages), next(commands, None)
        call = pydantic_ai.ToolCallPart("bash", {"command": command})
        usage = pydantic_ai.RequestUsage(input_tokens=INPUT, cache_read_tokens=CACHED, output_tokens=OUTPUT)
        return pydantic_ai.ModelResponse([call if command else pydantic_ai.TextPart("Done.")], usage=usage)

    model = pydantic_ai.models.function.FunctionModel(reply)
    agent = work.agent("pydantic-ai", model, [work.shell(pydantic_ai.ToolFailed)])
    return asyncio.run(agent.run(PROMPT)).output


def on_langchain(work):
    class Model(langchain_core.language_models.fake_chat_models.GenericFakeChatModel):
        def bind_tools(self, tools, **options):
            return self

        def invoke(self, messages, *args, **options):
            work.last_request = str(messages)
            return super().invoke(messages, *args, **options)

    usage = {"input_tokens": INPUT, "output_tokens": OUTPUT, "total_tokens": INPUT + OUTPUT}
    usage["input_token_details"] = {"cache_read": CACHED}
    calls = [
        [{"name": "bash", "args": {"command": each}, "id": str(n)}] for n, each in enumerate(work.commands)
    ]
    replies = (
        langchain_core.messages.AIMessage("" if each else "Done.", tool_calls=each, usage_metadata=usage)
        for each in [*calls, []]
    )
    bash = langchain_core.tools.tool(work.shell(langchain_core.tools.ToolException))
    bash.handle_tool_error = True
    agent = work.agent("LangChain", Model(messages=replies), [bash])
    return agent.invoke({"messages": [PROMPT]})["messages"][-1].text


def on_openai_agents(work):
    agents.set_tracing_disabled(True)
    usage = agents.Usage(requests=1, input_tokens=INPUT, output_tokens=OUTPUT)
    usage.input_tokens_details.cached_tokens = CACHED
    calls = (
        [agents.testing.function_call("bash", {"command": each}, call_id=str(n))]
        for n, each in enumerate(work.commands)
    )
    steps = [*calls, [agents.testing.assistant_message("Done.")]]
    model = agents.testing.ScriptedModel(steps, default_usage=usage)
    agent = work.agent("OpenAI Agents SDK", model, [agents.function_tool(work.shell(OSError))])
    try:
        return asyncio.run(agents.Runner.run(agent, PROMPT, max_turns=20)).final_output
    finally:
        work.last_request = str(model.calls[-1].input)


@pytest.fixture(params=[on_pydantic_ai, on_langchain, on_openai_agents])
def run(request, monkeypatch):
    monkeypatch.setenv("LANGSMITH_TRACING", "false")
    return request.param


@pytest.mark.parametrize("raises", [False, True])
def test_3_of_12_looping_calls_run(machine, run, raises):
    machine.configure(preset="unattended")
    with pytest.raises(Exception, match="breaker halted this turn"):
        run(work := Work(["make"] * 12, raises))
    assert (len(work.ran), actions(machine)) == (3, ["deny", "deny", "halt"])
    assert work.last_request.count("breaker denied this call") == 2


def test_12_of_12_healthy_calls_run_and_their_tokens_count(machine, run):
    machine.configure(preset="unattended")
    work = Work([f"grep part{number} notes" for number in range(12)], raises=False)
    assert (run(work), work.ran, actions(machine)) == ("Done.", work.commands, [])
    tokens = peek(machine.project, "tracker", "recipe").ledger.tokens
    assert (tokens.prompt, tokens.cache_read, tokens.output) == (13 * INPUT, 13 * CACHED, 13 * OUTPUT)


@pytest.mark.parametrize("raises", [False, True])
def test_in_warn_mode_all_calls_run_and_the_model_is_told_once(run, raises):
    work = Work(["make"] * 8, raises)
    assert (run(work), len(work.ran)) == ("Done.", 8)
    assert work.last_request.count("breaker noticed") == 1
