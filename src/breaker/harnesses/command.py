"""The shell commands that go into settings.

Never change them. Codex distrusts a changed command, and Claude Code runs both where two files differ.
"""

import re
from typing import NamedTuple

DATA_FOLDER = ".local/share/histori-breaker"
"""Under the home folder. XDG_DATA_HOME is not followed: a harness may not have the same value."""
LAUNCHER = f"{DATA_FOLDER}/hook.sh"
START = f"{DATA_FOLDER}/start.py"
"""What starts the hook where there is no POSIX shell."""
STAND_IN = f"{DATA_FOLDER}/breaker"
"""The script that steers breaker where the command itself is not installed."""

_NOT_SET_UP = (
    "The breaker hooks in this project are off on this machine. "
    "To switch them on, install histori-breaker and run: breaker init"
)
_PLUGIN_IS_OFF = "The breaker plugin cannot run in PowerShell. Install histori-breaker and run: breaker init"
# Gemini CLI would paste a value over a plain $HOME.
_SET_FOLDER = f'$breaker = "$global:HOME/{DATA_FOLDER}"'


class Forms(NamedTuple):
    """One command for each kind of shell. Both exit 0, whatever happens."""

    posix: str
    powershell: str
    """It has no single quote, so that `either` can put it between two."""

    @property
    def either(self) -> str:
        """For a harness whose settings have one command for all systems.

        To sh, PowerShell's part is a quoted argument of `set`. To PowerShell, sh's part is a comment, and
        `set` keeps what Cursor pipes in. The closing brace is both shells', as Cursor appends to it.
        """
        powershell = f"{self.powershell}; if (0) {{ <#"
        return (
            f"""set breaker_input -Description \\"'"; {powershell}'; {{ {self.posix}; : \\#>/dev/null; }}"""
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


def forms(command: str, *, at_start: bool = False) -> Forms:
    """`command` is what `for_harness` gives, or a plugin's.

    At a session's start, a teammate who has the hooks and no runtime is told. Making the folder notes that.
    """
    if not (installed := re.search(rf'{LAUNCHER}" (\w+);', command)):
        tell = (
            f'{_SET_FOLDER}; if (!(Test-Path -LiteralPath "$breaker/python")) {{ {_say(_PLUGIN_IS_OFF)} }}; '
        )
        return Forms(command, f"{tell if at_start else ''}exit 0")
    if not at_start:
        return Forms(command, _in_powershell(installed[1], ""))
    folder = f'"$HOME/{DATA_FOLDER}"'
    tell = f"""echo '{{"systemMessage": "{_NOT_SET_UP}"}}'"""
    posix = f"test -d {folder} || {{ mkdir -p -m 700 {folder} 2>/dev/null && {tell}; }}; {command}"
    # PowerShell looks for no other Python, so one that is gone is told of at each start.
    is_news = '(Test-Path -LiteralPath "$breaker/python") -or (New-Item $breaker -Type Directory -ea Ignore)'
    return Forms(posix, _in_powershell(installed[1], f" if ({is_news}) {{ {_say(_NOT_SET_UP)} }} "))


def _in_powershell(harness: str, on_failure: str) -> str:
    """It starts Python itself: Windows runs no script file by default, and a batch file garbles names."""
    python = '$breaker_python = Get-Content -LiteralPath "$breaker/python" -Encoding UTF8 -ea Stop'
    hook = f'& $breaker_python -I -S "$breaker/start.py" {harness}'
    run = f"if ($breaker_input) {{ $breaker_input | {hook} }} else {{ {hook} }}"
    return f"{_SET_FOLDER}; try {{ {python}; {run} }} catch {{{on_failure}}}; exit 0"


def _say(message: str) -> str:
    return f'ConvertTo-Json -Compress @{{systemMessage = "{message}"}}'
