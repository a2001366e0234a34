"""OpenCode takes any exception for a denial. Node stands in for it here, and hands the plugin faults."""

import json

import pytest

from breaker.harnesses.presence import LAUNCHER
from tests.real import pinned
from tests.support.settings import hooks_file, init, put

pytestmark = pytest.mark.real

HOST = """
Object.defineProperty(process, "platform", { value: PLATFORM });
const { Breaker } = await import("./breaker.mjs");
const client = { tui: { showToast: async () => {} }, session: { abort: async () => {} } };
const hooks = await Breaker({ client, directory: process.cwd() });
let ran = 0;
for (const callID of "abcde") {
  const call = { tool: "bash", sessionID: "one", callID, args: { command: "make" } };
  try {
    await hooks["tool.execute.before"](call, BROKEN ? null : call);
  } catch {
    continue;
  }
  ran += 1;
  await hooks["tool.execute.after"](call, { output: "No targets.", metadata: { exit: 2 } });
}
console.log(ran);
"""


def five_looping_calls(machine, broken=False, platform="linux"):
    """How many ran, and what the person was told."""
    put(machine.project / "breaker.mjs", hooks_file(machine, "opencode").read_text())
    script = HOST.replace("BROKEN", json.dumps(broken)).replace("PLATFORM", json.dumps(platform))
    done = machine.run(pinned.node_folder() / "node", "--input-type=module", "-e", script)
    return int(done.stdout), done.stderr


@pytest.fixture(autouse=True)
def installed(machine):
    init("opencode", unattended=True, strict=True)


def test_a_sound_one_brakes(machine):
    assert five_looping_calls(machine)[0] == 3


def test_on_windows_it_starts_python_without_the_launcher(machine):
    (machine.home / LAUNCHER).unlink()
    assert five_looping_calls(machine, platform="win32")[0] == 3


def test_an_answer_that_is_not_json(machine):
    put(machine.home / LAUNCHER, "cat >/dev/null; echo Welcome")
    ran, told = five_looping_calls(machine)
    assert (ran, told.count("breaker is off")) == (5, 1)


def test_an_event_of_another_shape(machine):
    ran, told = five_looping_calls(machine, broken=True)
    assert (ran, told.count("breaker's plugin failed")) == (5, 1)
