"""A program's terminal UI, under a tmux server of its own."""

import shlex
import time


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
