"""A program's terminal UI, under a tmux server of its own."""

import contextlib
import json
import shlex
import time

from tests.real import pinned
from tests.real.programs import CLAUDE, CODEX, KEY, OPENCODE, PI
from tests.real.server import ScriptedModel

_READY = {CLAUDE: "accept edits", OPENCODE: "Ask anything", PI: "breaker.js"}


class Terminal:
    def __init__(self, machine, argv, env, columns=124, rows=38):
        self.machine = machine
        session = ["new-session", "-d", "-x", columns, "-y", rows, shlex.join(map(str, argv))]
        self.tmux("set", "-g", "focus-events", "on", ";", *session, env=env)

    def __enter__(self):
        return self

    def __exit__(self, *_):
        self.tmux("kill-server")

    def tmux(self, *args, env=None):
        return self.machine.run("tmux", "-u", "-S", self.machine.root / "tmux", *args, env=env).stdout

    def wait_until(self, condition):
        deadline = time.monotonic() + 60
        while not condition(screen := self.tmux("capture-pane", "-p")):
            assert time.monotonic() < deadline, f"waited in vain on:\n{screen}"
            time.sleep(0.1)

    def wait_for(self, text):
        self.wait_until(lambda screen: text in screen)

    def enter(self, text):
        self.tmux("send-keys", "-l", text)
        self.wait_for(text)
        time.sleep(1)  # an Enter that comes at once is taken as part of a paste
        self.tmux("send-keys", "Enter")


@contextlib.contextmanager
def terminal_ui(machine, program, steps, *args):
    """Gives the terminal, once it waits for a prompt, and the scripted model."""
    with ScriptedModel(program.wire, program.translate, steps) as model:
        env = program.environment(machine, model.url) | {"TERM": "xterm-256color"}
        name = f"scripted/{program.model}" if program in (OPENCODE, PI) else program.model
        argv = [pinned.binary(program.harness), "--model", name, *_skip_questions(machine, program)]
        with Terminal(machine, [*argv, *args], env) as terminal:
            terminal.wait_for(_READY.get(program, "? for shortcuts"))
            yield terminal, model


def _skip_questions(machine, program):
    """Returns the program's options."""
    if program is CLAUDE:
        state = {
            "hasCompletedOnboarding": True,
            "customApiKeyResponses": {"approved": [KEY[-20:]]},
            "projects": {str(machine.project): {"hasTrustDialogAccepted": True}},
        }
        (machine.home / ".claude.json").write_text(json.dumps(state))
        return ["--permission-mode", "acceptEdits", "--allowedTools", "Bash"]
    if program is CODEX:
        trusted = f'[projects."{machine.project}"]\ntrust_level = "trusted"\n'
        no_offer = f'[notice.model_migrations]\n"{program.model}" = "gpt-6-sol"\n'
        (machine.home / ".codex" / "config.toml").write_text(trusted + no_offer)
        return ["--profile", "scripted", "--sandbox", "workspace-write", "--dangerously-bypass-hook-trust"]
    return {OPENCODE: [], PI: PI.trust}.get(program, ["--yolo"])
