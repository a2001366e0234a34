"""Settings files as people and programs write them, and ways to look at what init did."""

import json

from hypothesis import strategies as st

from breaker.cli.options import chosen_harnesses
from breaker.harnesses.presence import setup
from breaker.install import plans
from breaker.system import WINDOWS, programs

FOREIGN = {"type": "command", "command": "./guard.sh"}

_TEXT = st.text('ab é/*"\\{}[],:\n😀', max_size=6)
_SCALARS = (
    st.none() | st.booleans() | st.integers() | st.floats(allow_nan=False, allow_infinity=False) | _TEXT
)
VALUES = st.recursive(
    _SCALARS,
    lambda inner: st.lists(inner, max_size=3) | st.dictionaries(_TEXT, inner, max_size=3),
    max_leaves=6,
)
_EVENTS = st.sampled_from(["PreToolUse", "Stop", "stop", "SessionStart", "BeforeTool", "PreCompact"])
_GROUPS = st.lists(
    st.sampled_from([{"hooks": [FOREIGN]}, {"matcher": "x", "hooks": []}, FOREIGN]), max_size=2
)
HOOKS = st.dictionaries(_EVENTS, _GROUPS, max_size=3)
_SPACES = ["", "", " ", "\t", "\n", "\n  ", "\r\n", "\r\n\t", "  \n", "\n\n    "]
_COMMENTS = [' // it\'s "ours", }\n', "\n  // x \t\r\n", "/* , ] */", "/**/", "\n/* a\n // b */\n"]


@st.composite
def written(draw, value, comments=False):
    """The value as a file: tidy in some style, or with any spacing at all between its tokens."""
    gaps = st.sampled_from(_SPACES + _COMMENTS * comments)
    escaped = draw(st.booleans())

    def untidy(item):
        if isinstance(item, dict):
            members = [f"{untidy(key)}:{untidy(inner)}" for key, inner in item.items()]
            body = "{" + (",".join(members) or draw(gaps)) + "}"
        elif isinstance(item, list):
            body = "[" + (",".join(map(untidy, item)) or draw(gaps)) + "]"
        else:
            body = json.dumps(item, ensure_ascii=escaped)
        return draw(gaps) + body + draw(gaps)

    if draw(st.booleans()):
        text = untidy(value)
    else:
        text = json.dumps(value, indent=draw(st.sampled_from([None, 0, 2, 4, "\t"])), ensure_ascii=escaped)
        text = (text + draw(st.sampled_from(["", "\n"]))).replace("\n", draw(st.sampled_from(["\n", "\r\n"])))
    return draw(st.sampled_from(["", "\ufeff"])) + text


def put(path, content):
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_bytes((content if isinstance(content, str) else json.dumps(content, indent=2)).encode())
    return path


def hooks_file(machine, harness="claude", user=False):
    return setup(harness).hooks_file(None if user else machine.project)


def private_file(machine):
    return setup("claude").private_file(machine.project)


def repository(machine):
    """Make the project a repository with one commit."""
    put(machine.project / "src" / "main.c", "int main;\n")
    machine.git("init")
    machine.git("add", "-A")
    machine.git("commit", "-m", "Start")


def edit(path, change):
    content = json.loads(path.read_text())
    change(content)
    put(path, content)


def tree(folder, leave_out=(".histori", ".local")):
    """Everything under a folder: a file's bytes, or None for a folder."""
    paths = (path for path in folder.rglob("*") if not set(path.parts) & set(leave_out))
    return {
        path.relative_to(folder).as_posix(): path.read_bytes() if path.is_file() else None for path in paths
    }


def init(*names, user=False, unattended=False, strict=False, mcp=False):
    """In this process, without the self-test."""
    options = {"unattended": unattended, "strict": strict, "mcp": mcp, "dry_run": False}
    return plans.init(plans.Place.here(user=user), chosen_harnesses(list(names or ["claude"])), **options)


def uninstall(*names, user=False):
    return plans.uninstall(
        plans.Place.here(user=user), chosen_harnesses(list(names or ["all"])), dry_run=False
    )


def installed_command(settings, event="PreToolUse"):
    """The argv with which Claude Code runs the hook in this settings file."""
    command = json.loads(settings.read_bytes())["hooks"][event][-1]["hooks"][0]["command"]
    if WINDOWS:
        return [programs.hook_shell("", "powershell"), *programs.POWERSHELL_OPTIONS, command]
    return ["/bin/sh", "-c", command]


def brakes(session):
    return any(session.bash("make", "Exit code 2\nno rule").denied for _ in range(5))
