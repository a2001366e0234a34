"""Finding programs, starting them, and writing their commands."""

import errno
import os
import re
from pathlib import Path
lazy import shlex
lazy import shutil
lazy import subprocess

from breaker.system import MACOS, WINDOWS

POWERSHELL_OPTIONS = ("-NoProfile", "-NonInteractive", "-Command")
_CMD_WORDS = "call cd chdir copy del dir echo exit for if md mkdir move popd pushd rd rmdir set start type"
# The line with which a shim of npm's, pnpm's or Yarn's starts its target.
_SHIM_TARGET = re.compile(r'"%(?:dp0%|~dp0)\\?([^"%]+\.(?:exe|[cm]?js))"\s+%\*')
_SPECIAL_TO_CMD = re.compile(r'["%&|<>^\r\n]')
_BALLOON = (
    "Add-Type -AssemblyName System.Windows.Forms, System.Drawing; "
    "$icon = New-Object System.Windows.Forms.NotifyIcon "
    "-Property @{Icon = [System.Drawing.SystemIcons]::Warning; Visible = $true}; "
    "$icon.ShowBalloonTip(10000, 'breaker', $env:BREAKER_NOTICE, 'Warning'); Start-Sleep 10; $icon.Dispose()"
)


def find(name: str) -> str | None:
    """On the PATH. Never by way of the current folder, which may be a stranger's clone."""
    folders = (Path(folder) for folder in os.get_exec_path() if Path(folder).is_absolute())
    return next(filter(None, (shutil.which(str(folder / name)) for folder in folders)), None)


def git() -> str:
    """Raises `FileNotFoundError` for none, where starting it by name would be unsafe or open a dialog."""
    found = find("git") if WINDOWS or MACOS else "git"
    if not found or (MACOS and found == "/usr/bin/git" and not _has_apples_tools()):
        raise _not_found("git")
    return found


def startable(command: list[str]) -> list[str]:
    """The command in a form that `Popen` starts with these very arguments. Raises `OSError` if none does.

    On Windows, npm installs a batch file. As cmd would reinterpret the arguments, its target is started.
    """
    if not WINDOWS:
        return command
    name, *arguments = command
    if not (program := shutil.which(name) if os.path.dirname(name) else find(name)):
        raise _not_found(name)
    if Path(program).suffix.lower() not in (".cmd", ".bat"):
        return [program, *arguments]
    folder = Path(program).parent
    if found := _SHIM_TARGET.search(Path(program).read_text(errors="replace")):
        node = shutil.which(str(folder / "node.exe")) or "node"
        runner = [] if found[1].endswith(".exe") else startable([node])
        return [*runner, str(folder / found[1]), *arguments]
    if any(map(_SPECIAL_TO_CMD.search, arguments)):
        raise OSError(errno.EINVAL, 'a batch file cannot be given a line break or any of "%&|<>^')
    return [program, *arguments]


def shell_fault(script: str) -> str:
    """What the shell finds wrong with the syntax. cmd cannot be asked."""
    if WINDOWS:
        return ""
    parsed = subprocess.run(["sh", "-n", "-c", script], stdin=subprocess.DEVNULL, capture_output=True)
    return parsed.stderr.decode(errors="replace") if parsed.returncode else ""


def shell_knows(word: str) -> bool:
    """Whether a command can begin so."""
    if WINDOWS:
        return word.lower() in _CMD_WORDS.split() or bool(shutil.which(word))
    look_up = ["sh", "-c", 'command -v "$0"', word]
    return not subprocess.run(look_up, stdin=subprocess.DEVNULL, capture_output=True).returncode


def hook_shell(posix: str, windows: str) -> str:
    """The shell in which a harness starts hooks, given the one that it asks for on each system."""
    if not WINDOWS:
        return shutil.which(posix) or "sh"
    return windows and ((windows == "bash" and _git_bash()) or _powershell())


def bare_environment() -> dict[str, str]:
    """The least that a harness may pass on to a hook. On Windows, programs need many variables to start."""
    if WINDOWS:
        return {name: value for name, value in os.environ.items() if not name.startswith("BREAKER_")}
    return {"HOME": str(Path.home()), "PATH": os.defpath}


def desktop_notice(text: str) -> list[str]:
    """The command that shows the text, which it also gets as BREAKER_NOTICE. Empty if there is none."""
    if WINDOWS:
        return [_powershell(), *POWERSHELL_OPTIONS, _BALLOON]
    if MACOS:
        script = 'display notification (item 1 of argv) with title "breaker"'
        return ["osascript", "-e", "on run argv", "-e", script, "-e", "end run", text]
    return [program, "--", "breaker", text] if (program := find("notify-send")) else []


def quote(text: str) -> str:
    """As one argument of a command that a person will paste. On Windows, that is into PowerShell."""
    if not WINDOWS:
        return shlex.quote(text)
    # PowerShell takes curly quotes for plain ones.
    doubled = re.sub("['\u2018-\u201b]", r"\g<0>\g<0>", text)
    return text if re.fullmatch(r"[\w+=:./\\-]+", text, re.ASCII) else f"'{doubled}'"


def quote_program(path: str) -> str:
    """As the first word of such a command."""
    quoted = quote(path)
    return f"& {quoted}" if WINDOWS and quoted != path else quoted


def batch_file(python: str, arguments: str) -> bytes:
    """One that runs Python with these arguments, and then its own."""
    # cmd reads the file in the console's code page, which may lack the letters of the user's name.
    inside = Path(python).is_relative_to(Path.home())
    path = str(Path(python).relative_to(Path.home()) if inside else python).replace("%", "%%")
    return f'@"{"%USERPROFILE%\\" if inside else ""}{path}" {arguments} %*\r\n'.encode()


def _powershell() -> str:
    return find("pwsh") or find("powershell") or "powershell"


def _git_bash() -> str | None:
    """Not the `bash` on the PATH, which is WSL's."""
    folders = Path(found).parents[1:3] if (found := find("git")) else ()
    usual = (str(bash) for each in folders if (bash := each / "bin" / "bash.exe").is_file())
    return os.environ.get("CLAUDE_CODE_GIT_BASH_PATH") or next(usual, None)


def _has_apples_tools() -> bool:
    """Without them, /usr/bin/git is a stub that offers to install them."""
    return not subprocess.run(["/usr/bin/xcode-select", "-p"], capture_output=True).returncode


def _not_found(name: str) -> FileNotFoundError:
    return FileNotFoundError(errno.ENOENT, os.strerror(errno.ENOENT), name)
