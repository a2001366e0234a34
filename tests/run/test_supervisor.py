"""`breaker run` as a process, around stand-in agents."""

import contextlib
import os
import shlex
import signal
import subprocess
import sys

import psutil
import pytest

from tests.support.agent import agent, breaker_run

pytestmark = pytest.mark.skipif(sys.platform != "linux", reason="adopts orphans and uses a pseudo-terminal")

# Each prints its id. One has a session of its own, one is an orphan with no environment, one ignores SIGTERM.
OFFSPRING = """
print(os.getpid())
print(subprocess.Popen(["sleep", "100"], start_new_session=True).pid)
subprocess.run(["sh", "-c", "sleep 100 & echo $!"], start_new_session=True, env={})
"""
STUBBORN = """
signal.signal(signal.SIGTERM, lambda *_: print("asked", file=sys.stderr))
"""


def alive(pid):
    with contextlib.suppress(psutil.NoSuchProcess):
        return psutil.Process(int(pid)).status() != psutil.STATUS_ZOMBIE
    return False


@contextlib.contextmanager
def started(argv, **options):
    with subprocess.Popen(argv, stdout=subprocess.PIPE, text=True, start_new_session=True, **options) as run:
        try:
            yield run
        finally:
            if run.poll() is None:
                os.killpg(run.pid, signal.SIGKILL)


def test_streams_arguments_and_status_pass_through(machine):
    machine.breaker("init")
    source = "print(input(), sys.argv[1:]); print('warning', file=sys.stderr); sys.exit(7)"
    done = machine.run(*breaker_run(source), "--help", "--", "a b", stdin="hello\n")
    assert (done.returncode, done.stdout, done.stderr) == (7, "hello ['--help', '--', 'a b']\n", "warning\n")


def test_an_agent_that_ends_by_itself_after_a_halt_still_gives_3(machine):
    done = machine.run(*breaker_run("loop(7); time.sleep(0.3); print('result')"))
    assert (done.returncode, done.stdout) == (3, "result\n")
    assert "`npm test` failed the same way" in done.stderr
    assert not (machine.state / "config.json").exists()


def test_an_agent_that_heeds_a_denial_keeps_its_status(machine):
    done = machine.run(*breaker_run("loop(5)"))
    assert done.returncode == 0
    assert "after a denial" in done.stderr


def test_a_halt_ends_every_descendant_gently_first(machine):
    done = machine.run(*breaker_run(OFFSPRING + STUBBORN + "loop(9); time.sleep(100)"))
    assert done.returncode == 3
    assert "asked" in done.stderr
    assert [alive(pid) for pid in done.stdout.split()] == [False] * 3


def test_a_child_from_before_an_exec_is_not_the_runs(machine):
    run = shlex.join(breaker_run("print(os.getpid()); loop(9); time.sleep(100)"))
    done = machine.run("sh", "-c", f"sleep 100 >/dev/null 2>&1 & echo $!; exec {run}")
    stranger, agent = map(int, done.stdout.split())
    assert (done.returncode, alive(stranger), alive(agent)) == (3, True, False)
    os.kill(stranger, signal.SIGKILL)


def test_parallel_runs_leave_each_other_alone(machine):
    healthy = "print('ready'); input(); print(session.bash('npm test').denied)"
    with started(breaker_run(healthy, session="healthy"), stdin=subprocess.PIPE) as other:
        assert other.stdout.readline() == "ready\n"
        looping = breaker_run("loop(9); time.sleep(100)", "--max-usd", "0.01")
        assert machine.run(*looping).returncode == 3
        assert other.communicate("\n")[0] == "False\n"
    assert other.returncode == 0


def test_parallel_runs_can_share_a_fresh_home():
    with contextlib.ExitStack() as stack:
        runs = [stack.enter_context(started(breaker_run("", session=name))) for name in "abcd"]
        assert [run.wait(60) for run in runs] == [0] * 4


def test_max_usd_is_the_budget(machine):
    source = "session.spend(output_tokens=100_000); loop(3)"
    done = machine.run(*breaker_run(source, "--max-usd", "1.5"))
    assert done.returncode == 3
    assert "$2.00 of its $1.50 budget" in done.stderr
    assert "$2.00 of $1.50" in machine.breaker("status").stdout


def test_a_stall_ends_the_run_but_a_slow_tool_does_not(machine):
    source = """
session.before(call := session.entry("Bash", command="make"))
time.sleep(2)
session.after((call, "built"))
print("built")
time.sleep(100)
"""
    done = machine.run(*breaker_run(source, "--stall", "0.02"))
    assert (done.returncode, done.stdout) == (3, "built\n")
    assert "stalled" in done.stderr


@pytest.mark.parametrize("number", [signal.SIGINT, signal.SIGTERM, signal.SIGHUP])
def test_signals_reach_the_agent(number):
    source = f"exit_on({number.value}, 42, lambda: print('ready'))"
    with started(breaker_run(source)) as run:
        run.stdout.readline()
        run.send_signal(number)
        assert run.wait(30) == 42


def test_an_agent_killed_by_a_signal_gives_the_shells_status(machine):
    assert machine.breaker("run", "sh", "-c", "kill -KILL $$").returncode == 137
    assert machine.breaker("run", "sh", "-c", "kill -INT $$").returncode == -signal.SIGINT


def test_ctrl_c_arrives_once_and_the_terminal_is_put_back():
    import fcntl
    import termios

    source = """
import termios
signal.pthread_sigmask(signal.SIG_BLOCK, [signal.SIGINT])
settings = termios.tcgetattr(0)
settings[3] &= ~termios.ECHO
termios.tcsetattr(0, termios.TCSANOW, settings)
print("ready")
print(signal.sigwait([signal.SIGINT]).name, signal.sigtimedwait([signal.SIGINT], 0.5))
"""
    keyboard, terminal = os.openpty()
    before = termios.tcgetattr(terminal)
    options = {"stdin": terminal, "preexec_fn": lambda: fcntl.ioctl(0, termios.TIOCSCTTY, 0)}
    with started(breaker_run(source), **options) as run, open(keyboard, "wb", 0) as keys, open(terminal):
        run.stdout.readline()
        keys.write(b"\x03")
        assert (run.stdout.read(), run.wait(30)) == ("SIGINT None\n", 0)
        assert termios.tcgetattr(terminal) == before


def test_a_halt_ends_one_session_of_a_script_with_what_it_started(machine):
    looping = agent(
        "left = subprocess.check_output('sleep 100 >&- & echo $!', shell=True, env={'ID': 'looping'})\n"
        "print(int(left), subprocess.Popen(['sleep', '100'], env={}).pid); loop(9); time.sleep(100)",
        "looping",
    )
    healthy = agent("while not os.path.exists('ended'): time.sleep(0.1)\nprint(session.bash('ls').denied)")
    server = "sleep 100 >/dev/null 2>&1 & echo $!"
    script = f"({server}); {shlex.join(healthy)} & {shlex.join(looping)}; touch ended; wait"
    done = machine.breaker("run", "sh", "-c", script)
    server, orphan, child, denied = done.stdout.split()
    assert (done.returncode, denied) == (3, "False")
    assert [alive(pid) for pid in (server, orphan, child)] == [True, False, False]
    assert "Ended 1 of the run's 2 sessions" in done.stderr
    os.kill(int(server), signal.SIGKILL)


def test_what_the_config_asks_for_in_vain_is_said_at_the_start(machine):
    machine.write_config(mode="loud")
    done = machine.run(*breaker_run("print('started', file=sys.stderr); loop(7)"))
    assert done.returncode == 3
    assert done.stderr.index("That key is ignored") < done.stderr.index("started")


def test_a_command_that_cannot_start(machine):
    done = machine.breaker("run", "--", "no-such-agent")
    assert done.returncode == 127
    assert "Cannot start 'no-such-agent'" in done.stderr


@pytest.mark.parametrize(
    ("config", "options"),
    [
        ({"enabled": {"D5": False}}, ["--max-usd", "5"]),
        ({}, ["--max-usd", "nan"]),
        ({}, ["--stall", "0"]),
    ],
)
def test_a_run_that_could_not_be_braked_does_not_start(machine, config, options):
    machine.configure(**config)
    assert machine.breaker("run", *options, "--", "touch", "started").returncode in (1, 2)
    assert not (machine.project / "started").exists()
