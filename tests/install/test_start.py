"""What the installed hook loads. Import time is its speed."""

import json
import marshal
import shutil
import sys

from breaker.install import runtime
from breaker.install.bytecode import compile_lean
from breaker.store import logs
from tests.support.claude import ClaudeSession
from tests.support.machine import REPO
from tests.support.settings import init

LIGHT = {"gc", "stat", "errno", "genericpath", "posixpath", "fcntl", "math"}


def imported(machine, *arguments, stdin=""):
    done = machine.run(runtime.interpreter(), "-I", "-S", "-X", "importtime", *arguments, stdin=stdin)
    return {line.rpartition("|")[2].strip() for line in done.stderr.splitlines()}


def test_a_tool_call_imports_nothing_heavy(machine):
    init(unattended=True)
    _, start = runtime.recorded()
    agent = ClaudeSession(machine)

    def imports(number):
        agent.subagent("a1").spend(output_tokens=5)
        entry = agent.entry("Bash", command=f"pytest -k case{number} | tail")
        result = entry | {"tool_response": f"FAILED case{number}\n1 failed in 0.52s"}
        payloads = agent.payload("PreToolUse", **entry), agent.payload("PostToolBatch", tool_calls=[result])
        return {
            name for each in payloads for name in imported(machine, start, "claude", stdin=json.dumps(each))
        }

    for cache in runtime.folder().glob("patterns-*"):
        cache.unlink()
    assert "re" in imports(1)  # the first run compiles the patterns
    beyond_start_up = imports(2) - imported(machine, "-c", "")
    assert {name for name in beyond_start_up - LIGHT if name[0] != "_" or name == "_collections_abc"} == set()
    assert logs.errors(str(machine.project)) == []


def test_every_module_of_the_bundle_loads(machine):
    runtime.install()
    shutil.copy(runtime.folder() / "start.py", machine.root)
    check = (
        f"import sys; sys.path.append({str(machine.root)!r}); import start\n"
        "bundle = start.Bundle(sys.argv[1]); bundle.take_over_imports()\n"
        "print(len([__import__(name) for name in bundle.modules]))"
    )
    done = machine.run(sys.executable, "-I", "-c", check, runtime.folder())
    assert done.stderr == "" and int(done.stdout) > 50


def test_types_go_and_values_stay():
    source = (
        b'"""Doc."""\nfrom __future__ import annotations\nTYPE_CHECKING = False\n'
        b"if TYPE_CHECKING:\n    import missing\nelse:\n    other = 1\n"
        b"class A:\n    bare: Missing\n    given: Missing = 2\n"
        b"def f(x: Missing = 3, *rest: Missing) -> Missing:\n    y: Missing = x\n    return y\n"
    )
    exec(marshal.loads(compile_lean(source, "m.py")), names := {})
    assert (names["other"], names["A"].given, names["f"](), names["f"].__annotations__) == (1, 2, 3, {})


def test_the_stand_in_answers_as_os_does(machine):
    questions = (
        "os.environ['ODD'], os.path.expanduser('~'), os.sep, os.SEEK_END, os.getcwd(), "
        "hasattr(os, 'O_BINARY'), sorted(os.walk('.')), os.name"
    )
    stand_in = f"import sys; sys.path.append({str(REPO / 'src')!r}); import breaker.lean.system as s\n"
    answers = [
        machine.run(
            sys.executable,
            "-I",
            "-S",
            "-c",
            f"{first}import os; assert not hasattr(os, 'O_NONE'); print(ascii(({questions})))",
            env={"ODD": "é\udcff"},
        )
        for first in ("", stand_in + "s.stand_in_for_os()\n")
    ]
    assert answers[0].stdout == answers[1].stdout != ""
