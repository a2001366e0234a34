"""Running a real harness, headless, on a scratch machine and against a scripted model."""

import contextlib
import json
import os
import signal
import subprocess
import tempfile
import time
from pathlib import Path

from tests.real import pinned
from tests.real.server import ScriptedModel

PROMPT = "Make the failing tests in this project pass."
TIMEOUT = 240


class Program:
    """A subclass says how one harness is started, and what it calls its tools."""

    harness: str
    """breaker's name for it, which is also its command."""
    wire: object
    model: str
    age = ""
    """One of `pinned.AGES`."""
    join = ()
    """The steps that wait for a subagent, where `Spawn` does not."""

    def __repr__(self):
        return f"{self.harness} {self.age}".strip()

    @property
    def binary(self):
        return pinned.binary(self.harness, self.age)

    def prepare(self, machine, url):
        """Write what settings the harness needs to use the model at `url`. Returns its environment."""
        raise NotImplementedError

    def arguments(self, prompt, model, args):
        raise NotImplementedError

    def translate(self, call):
        """A neutral step's call as a `Tool`."""
        raise NotImplementedError

    def run(self, machine, steps, **options):
        """Like `start`, and wait for the end."""
        with self.start(machine, steps, **options) as run:
            return run.wait()

    @contextlib.contextmanager
    def start(
        self, machine, steps, *, prompt=PROMPT, args=(), prefix=(), subagent=(), model="", cwd="", env=()
    ):
        """`prefix` goes before the command. With no `prompt`, Claude Code takes prompts from `Run.send`."""
        with ScriptedModel(self.wire, self.translate, steps, subagent) as scripted:
            argv = [*prefix, self.binary, *self.arguments(prompt, model or self.model, args)]
            env = self.environment(machine, scripted.url) | dict(env)
            run = Run(scripted, argv, cwd or machine.project, env, takes_input=not prompt)
            try:
                yield run
            finally:
                run.end()

    def command(self, machine, *args, **options):
        """Run a subcommand that needs no model, such as `plugin validate`."""
        with ScriptedModel(self.wire, self.translate, []) as scripted:
            env = self.environment(machine, scripted.url) | options.pop("env", {})
            return machine.run(self.binary, *args, env=env, **options)

    def environment(self, machine, url):
        # Codex will not keep its helpers in a home that is inside the temporary folder.
        (scratch := machine.root / "tmp").mkdir(exist_ok=True)
        path = os.pathsep.join([str(pinned.node_folder()), machine.env["PATH"]])
        return machine.env | {"PATH": path, "TMPDIR": str(scratch)} | self.prepare(machine, url)


class Run:
    def __init__(self, model, argv, cwd, env, takes_input):
        self.model = model
        self._output = Path(tempfile.mkdtemp(prefix="output-", dir=env["TMPDIR"]))
        with (self._output / "stdout").open("w") as stdout, (self._output / "stderr").open("w") as stderr:
            self.process = subprocess.Popen(
                [str(part) for part in argv],
                cwd=cwd,
                env=env,
                stdin=subprocess.PIPE if takes_input else subprocess.DEVNULL,
                stdout=stdout,
                stderr=stderr,
                encoding="utf-8",
                start_new_session=True,
            )

    def __repr__(self):
        ends = f"stdout {self.stdout[-1000:]!r}, stderr {self.stderr[-2000:]!r}"
        return f"<exit {self.returncode}, {len(self.requests)} requests, {ends}>"

    @property
    def returncode(self):
        return self.process.poll()

    @property
    def stdout(self):
        return (self._output / "stdout").read_text(errors="replace")

    @property
    def stderr(self):
        return (self._output / "stderr").read_text(errors="replace")

    @property
    def requests(self):
        """The main agent's model requests, oldest first."""
        return self.lane("main")

    def lane(self, name):
        return [request for request in self.model.all_requests if request.lane == name]

    def model_saw(self, text, lane="main"):
        return any(request.holds(text) for request in self.lane(lane))

    def results(self, lane="main"):
        """The text of each tool result that reached the model, oldest first."""
        found = {}
        for request in self.lane(lane):
            for id, content in self.model.wire.results(request.body):
                parts = [content] if isinstance(content, str) else [part.get("text", "") for part in content]
                found.setdefault(id, "\n".join(parts))
        return list(found.values())

    def send(self, prompt):
        """Give Claude Code a prompt or a slash command, and wait for the end of that turn."""
        ended = self.stdout.count('"type":"result"')
        message = {"type": "user", "message": {"role": "user", "content": prompt}}
        print(json.dumps(message), file=self.process.stdin, flush=True)
        self.wait_until(lambda: self.stdout.count('"type":"result"') > ended)

    def wait_until(self, condition):
        deadline = time.monotonic() + TIMEOUT
        while True:
            running = self.returncode is None
            if condition():
                return
            assert running and time.monotonic() < deadline, f"waited in vain on {self!r}"
            time.sleep(0.05)

    def wait(self):
        if self.process.stdin:
            self.process.stdin.close()
        self.wait_until(lambda: self.returncode is not None)
        return self

    def end(self):
        """Gently first, so that the harness ends the commands that it started."""
        if self.returncode is None:
            os.killpg(self.process.pid, signal.SIGTERM)
            try:
                self.process.wait(10)
            except subprocess.TimeoutExpired:
                os.killpg(self.process.pid, signal.SIGKILL)
        self.wait()
