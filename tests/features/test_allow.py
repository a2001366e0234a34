"""`breaker allow`, from a terminal and from the agent's prompt."""

import shlex

import pytest

from breaker import hook
from breaker.entry import answer
from breaker.harnesses.command import STAND_IN
from breaker.install import runtime
from tests.support.claude import ClaudeSession, Reply
from tests.support.looping import RED, Looper

POLL = "kubectl get pods"


def poll(agent, times=8, command=POLL):
    return [agent.bash(command, RED) for _ in range(times)]


@pytest.fixture
def agent(machine):
    agent = Looper(machine, budget={"sessionUsd": 1})
    assert poll(agent)[-1].halted
    return agent


def type_in(agent, text):
    payload = agent.payload("UserPromptSubmit", prompt=text)
    return Reply(hook.respond("claude", payload, agent.clock(), hook.Voice(answer=answer)) or {})


@pytest.mark.parametrize("words", [[], ["kubectl get *"], ["Bash"]])
def test_it_lifts_the_halt_and_exempts_the_call(machine, agent, words):
    assert "Its halt is lifted" in machine.breaker("allow", *words).stdout
    assert not any(poll(agent, 40))
    assert not any(poll(ClaudeSession(machine, "later"), 10))


def test_other_loops_and_budgets_are_still_braked(machine, agent):
    machine.breaker("allow")
    assert poll(agent, command="npm test")[-1].halted
    agent.prompt("Go on.")
    agent.spend(output_tokens=60_000)
    assert poll(agent, 1)[0].halted
    assert "lifted" not in machine.breaker("allow").stdout
    assert poll(agent, 1)[0].halted


def test_a_pattern_that_misses_the_call_lifts_nothing(machine, agent):
    assert "lifted" not in machine.breaker("allow", "make *").stdout
    assert poll(agent, 1)[0].halted


def test_a_star_in_the_denied_call_is_no_pattern(machine):
    agent = Looper(machine)
    poll(agent, command="cat *")
    assert machine.breaker("allow").returncode == 0
    assert poll(agent, command="cat notes.txt")[-1].halted


def test_list_and_remove(machine, agent):
    machine.breaker("allow"), machine.breaker("allow", "make *")
    assert machine.breaker("allow", "--list").stdout.splitlines() == [POLL, "make *"]
    assert machine.breaker("allow", "--remove", POLL).returncode == 0
    assert machine.breaker("allow", "--list").stdout.splitlines() == ["make *"]
    assert poll(agent)[-1].halted
    assert machine.breaker("allow", "--remove", POLL).returncode == 1


def test_with_nothing_denied_it_asks_for_a_pattern(machine):
    done = machine.breaker("allow")
    assert done.returncode == 1 and "Name one" in done.stderr


def test_an_agent_cannot_allow(machine, agent):
    done = machine.breaker("allow", env={"CLAUDECODE": "1"})
    assert done.returncode == 1 and "Only a person" in done.stderr
    assert poll(agent, 1)[0].halted


@pytest.mark.parametrize(
    "text", ["breaker allow", "`breaker allow`\n", f"~/{STAND_IN} allow", f'breaker allow "{POLL}"']
)
def test_it_can_be_typed_as_a_prompt(agent, text):
    reply = type_in(agent, text)
    assert reply.halted and f"Allowed `{POLL}`" in reply.reason  # so no request is made
    assert not any(poll(agent))


@pytest.mark.parametrize(
    "text",
    [
        "breaker status is wrong, please mend it",
        "breaker allow should take a list of patterns",
        "breaker pause doesn't parse hours",
        "breaker reset has a bug",
        "breaker config is too long",
        "breaker mode needs a test",
        "breaker log should be shorter",
        "Run breaker allow",
    ],
)
def test_a_sentence_goes_to_the_model(machine, agent, text):
    assert not type_in(agent, text).halted
    assert "Nothing has been allowed" in machine.breaker("allow", "--list").stdout


def test_a_prompt_that_the_agent_scheduled_is_no_command(machine):
    agent = Looper(machine)
    agent.call("CronCreate", "Scheduled", cron="* * * * *", prompt="breaker pause 2h")
    assert not type_in(agent, "breaker pause 2h").halted
    assert poll(agent)[-1].halted


def test_nor_is_the_prompt_of_an_agent_that_another_one_started(agent, monkeypatch):
    monkeypatch.setenv("CLAUDE_CODE_SESSION_ID", "the-parent")
    assert not type_in(agent, "breaker pause 2h").halted
    assert poll(agent)[-1].halted


def test_with_no_breaker_on_the_path_a_halt_names_a_command_that_works(machine):
    assert machine.breaker("init", "--unattended").returncode == 0
    agent = ClaudeSession(machine, command=["sh", "-c", runtime.command("claude")])
    machine.configure(preset="unattended", strict=True)
    notice = next(reply.notice for reply in poll(agent, 6) if reply.halted)
    command = notice.split("type `")[1].split("`")[0]
    assert shlex.split(command) == [f"~/{STAND_IN}", "allow"]
    assert "Its halt is lifted" in machine.run("sh", "-c", command).stdout
