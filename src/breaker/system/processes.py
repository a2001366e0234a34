"""Looking at other processes, and ending them, with the standard library alone."""

import os
import signal
import sys
from collections.abc import Callable, Iterator, Mapping
from contextlib import suppress
from pathlib import Path
from typing import Any
lazy import ctypes
lazy import subprocess
lazy from ctypes import wintypes

_PR_SET_CHILD_SUBREAPER = 36
_QUERY_LIMITED_INFORMATION = 0x1000


def parent_of(pid: int) -> int | None:
    try:
        if sys.platform == "win32":
            return _windows_parent_of(pid)
        if Path("/proc/self/stat").exists():
            # "pid (name) state parent ...", where the name can hold anything.
            return int(Path(f"/proc/{pid}/stat").read_bytes().rpartition(b")")[2].split()[1])
        return int(subprocess.check_output(["/bin/ps", "-o", "ppid=", "-p", str(pid)], timeout=2))
    except OSError, ValueError, IndexError, subprocess.SubprocessError:
        return None


def ancestors() -> Iterator[tuple[str, Mapping[str, str]]]:
    """The program and environment of each process above this one. Only Linux tells them."""
    pid = os.getppid() if sys.platform == "linux" else None
    with suppress(OSError):
        while pid:
            command, env = (Path("/proc", str(pid), name).read_bytes() for name in ("cmdline", "environ"))
            pairs = (os.fsdecode(each).partition("=") for each in env.split(b"\0"))
            yield Path(os.fsdecode(command.partition(b"\0")[0])).name, {key: value for key, _, value in pairs}
            pid = parent_of(pid)


def adopt_orphans() -> bool:
    """Have orphans become this process's children, even from their own sessions. False where they cannot."""
    if sys.platform != "linux":
        return False
    return not ctypes.CDLL(None).prctl(_PR_SET_CHILD_SUBREAPER, *map(ctypes.c_ulong, (1, 0, 0, 0)))


def apart() -> dict[str, Any]:
    """Options for a `Popen` that Ctrl-C and a closing terminal do not reach."""
    if sys.platform == "win32":
        return {"creationflags": subprocess.CREATE_NEW_PROCESS_GROUP | subprocess.CREATE_NO_WINDOW}
    return {"start_new_session": True}


def become(command: list[str]) -> None:
    """Run the command in place of this process. It returns only by raising."""
    if sys.platform == "win32":  # there, `exec` would let the caller go on at once
        for key in (signal.SIGINT, signal.SIGBREAK):
            signal.signal(key, lambda *_: None)  # the command gets them too
        sys.exit(subprocess.call(command, close_fds=False))
    signal.signal(signal.SIGPIPE, signal.SIG_DFL)  # Python ignores it, and the program would inherit that
    os.execvp(command[0], command)


def within[Result](seconds: int, act: Callable[[], Result], complaint: str) -> Result:
    """Raises `TimeoutError` if it takes longer. Windows has no alarm, and waits."""
    if sys.platform == "win32":
        return act()

    def give_up(*_: object) -> None:
        raise TimeoutError(complaint)

    signal.signal(signal.SIGALRM, give_up)
    signal.alarm(seconds)
    try:
        return act()
    finally:
        signal.alarm(0)


if sys.platform == "win32":

    def kill_group(process: subprocess.Popen[bytes]) -> None:
        """End a process that was started `apart`, with its children."""
        taskkill = Path(os.environ["SYSTEMROOT"], "System32", "taskkill.exe")
        subprocess.run([taskkill, "/F", "/T", "/PID", str(process.pid)], capture_output=True)
        process.kill()

    def _windows_parent_of(pid: int) -> int | None:
        kernel = ctypes.WinDLL("kernel32")
        kernel.OpenProcess.restype = wintypes.HANDLE
        if not (handle := wintypes.HANDLE(kernel.OpenProcess(_QUERY_LIMITED_INFORMATION, False, pid))):
            return None
        basics = (ctypes.c_size_t * 6)()  # PROCESS_BASIC_INFORMATION, which ends with the parent's id
        query = ctypes.WinDLL("ntdll").NtQueryInformationProcess
        failed = query(handle, 0, basics, ctypes.sizeof(basics), None)
        kernel.CloseHandle(handle)
        return None if failed else int(basics[-1])
else:

    def kill_group(process: subprocess.Popen[bytes]) -> None:
        os.killpg(process.pid, signal.SIGKILL)
