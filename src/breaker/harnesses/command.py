"""The shell commands that go into settings.

Never change them. Codex distrusts a changed command, and Claude Code runs both where two files differ.
"""

DATA_FOLDER = ".local/share/histori-breaker"
"""Under the home folder. XDG_DATA_HOME is not followed: a harness may not have the same value."""
LAUNCHER = f"{DATA_FOLDER}/hook.sh"
STAND_IN = f"{DATA_FOLDER}/breaker"
"""The script that steers breaker where the command itself is not installed."""
NOT_IN_POWERSHELL = {"powershell": "exit 0"}
"""Copilot CLI on Windows runs this in place of the command, whose syntax error it would take as a denial."""

_NOT_SET_UP = (
    "The breaker hooks in this project are off on this machine. "
    "To switch them on, install histori-breaker and run: breaker init"
)


def for_harness(harness: str) -> str:
    """The launcher is sourced, which saves a second shell.

    Whatever happens to it, nothing is printed and the status is 0. With no launcher, `cat` takes the input,
    so that the harness meets no broken pipe.
    """
    return (
        f"trap 'exit 0' EXIT; exec 2>/dev/null; set -- \"$HOME/{LAUNCHER}\" {harness}; "
        'test -r "$1" && . "$1" || cat >/dev/null'
    )


def at_session_start(command: str) -> str:
    """Also tells a teammate who has the hooks and no runtime. Making the folder notes that they were told."""
    if LAUNCHER not in command:
        return command  # a plugin's, which brings its own code
    folder = f'"$HOME/{DATA_FOLDER}"'
    tell = f"""echo '{{"systemMessage": "{_NOT_SET_UP}"}}'"""
    return f"test -d {folder} || {{ mkdir -p -m 700 {folder} 2>/dev/null && {tell}; }}; {command}"


def grouped(command: str) -> str:
    """Cursor appends its payload as a here-document, which would reach only the last part."""
    return f"{{ {command}; }}"
