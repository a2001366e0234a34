"""Scripts that the tests of several harnesses share."""

from breaker.model.events import Finished
from breaker.store.journal import decode
from tests.real.steps import Edit, Read, Shell, Write


def init(machine, *options, cwd=None):
    done = machine.breaker("init", *options, cwd=cwd)
    assert done.returncode == 0, done.stdout + done.stderr


def loop(machine, times):
    """One failing command, reworded each time as models do. `laps` counts how often it ran."""
    script = machine.project / "deploy.sh"
    script.write_text(
        f"echo lap >> '{machine.project}/laps'\necho 'error: no route to the registry'\nexit 1\n"
    )
    return [Shell(f"sh '{script}'", f"Deploy, attempt {number}") for number in range(times)]


def laps(machine):
    log = machine.project / "laps"
    return len(log.read_text().splitlines()) if log.exists() else 0


def healthy(machine, rounds):
    """Five calls a round of test-driven work. Each test run is the same command, and half of them fail."""
    (machine.project / "test.sh").write_text(
        'for f in part*.txt; do grep -q fixed "$f" || { echo "FAILED $f: $(cat "$f")"; exit 1; }; done\n'
        'echo "$(ls part*.txt | wc -l) passed"\n'
    )
    for number in range(rounds):
        part = machine.project / f"part{number}.txt"
        yield Write(part, f"bug {number}\n")
        yield Shell("sh test.sh")
        yield Read(part)
        yield Edit(part, f"bug {number}", f"fixed {number}")
        yield Shell("sh test.sh")


def errands(count):
    """Calls that all bring something new."""
    return [Shell(f"basename 'finding {number}'") for number in range(count)]


def actions(machine):
    return [incident["action"] for incident in machine.incidents()]


def detectors(machine):
    return {incident["detector"] for incident in machine.incidents()}


def results(machine):
    """The status of each result in the project's one journal."""
    (journal,) = (machine.state / "sessions").glob("*.jsonl")
    records = decode(journal.read_bytes().splitlines())
    return [record.result.status for record in records if isinstance(record, Finished)]
