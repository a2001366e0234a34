"""What `init`, `uninstall` and `doctor` need of an adapter, with the answers that most harnesses share."""

from abc import ABC, abstractmethod
from enum import StrEnum
from pathlib import Path
from typing import Any, ClassVar, NamedTuple

from breaker.edit.drafts import Draft
from breaker.errors import BreakerError
from breaker.store.paths import find_checkout, main_checkout

Json = dict[str, Any]

MAKE_FAILED = "make: *** No targets.  Stop."


class Scope(StrEnum):
    PROJECT = "project"
    USER = "user"
    SYSTEM = "system"


class Source(NamedTuple):
    """A file from which a harness loads hooks."""

    scope: Scope
    file: Path


class Slot(NamedTuple):
    """Where a handler stands in its file."""

    event: str
    group: int
    position: int


class Version(NamedTuple):
    major: int
    minor: int
    patch: int

    def __str__(self) -> str:
        return f"{self.major}.{self.minor}.{self.patch}"


class Events(NamedTuple):
    """A harness's names for the events without which nothing is braked."""

    start: str = "SessionStart"
    prompt: str = "UserPromptSubmit"
    before: str = "PreToolUse"
    after: str = "PostToolUse"


class Setup(ABC):
    """An adapter's `setup` module has one, as `SETUP`.

    A `project` of None means the user's own settings. A `folder` is where the harness is started.
    """

    TITLE: str
    ESSENTIAL = Events()
    COMMENTS = False
    """Whether the harness accepts comments in the hooks file."""
    BOM = False
    """Whether it accepts a byte-order mark there."""
    HEADER: ClassVar[Json] = {}
    """Top-level keys that the hooks file must have."""
    SHELL = "bash"
    WINDOWS_SHELL = "powershell"
    """Or `bash`, which is Git's if that is installed. Empty if it starts the hook's Python itself."""
    HERE_DOCUMENT = False
    """Whether it appends the payload to the command, in place of writing it to stdin."""
    PLUGIN: Path | None = None
    """The adapter's own JavaScript, where the hooks file is a script and not JSON."""

    OLDEST = Version(0, 0, 0)
    """Init refuses an earlier version."""
    EVENTS_SINCE: ClassVar[dict[str, Version]] = {}
    """The events that came after `OLDEST`, each with the first version that knows it."""
    FOLDER_VARIABLES: tuple[str, ...] = ()
    """The environment variables that move all that the harness writes."""

    @abstractmethod
    def hooks_file(self, project: Path | None) -> Path: ...

    def private_file(self, project: Path) -> Path | None:
        """A second hooks file, for one person and all of the project's worktrees, to keep out of git."""
        return None

    def own_files(self, project: Path | None) -> list[Path]:
        """The files into which init puts hooks."""
        private = self.private_file(project) if project else None
        return [self.hooks_file(project), *([private] if private else [])]

    def sources(self, folder: Path) -> list[Source]:
        """Nearest first."""
        return [
            Source(Scope.PROJECT, self.hooks_file(find_checkout(folder))),
            Source(Scope.USER, self.hooks_file(None)),
        ]

    def own_folder(self, project: Path | None) -> Path:
        """The folder that shows that the harness is in use."""
        return self.hooks_file(project).parent

    def mcp_file(self, project: Path | None) -> Path | None:
        """Where MCP servers are registered, if in JSON with `mcpServers` or TOML with `mcp_servers`."""
        return None

    @abstractmethod
    def entries(self, command: str) -> dict[str, Json]:
        """What to append to each event's list: a handler, or a group with one handler under `hooks`."""

    def script(self, command: str) -> str:
        """The whole hooks file, for a harness with a `PLUGIN`."""
        return ""

    def in_powershell(self, command: str, payload: Path) -> str:
        """What the harness hands to PowerShell. The payload is in that file, and on stdin."""
        return command

    def plugins(self, project: Path) -> dict[str, bool]:
        """Whether each plugin that the settings name is enabled."""
        return {}

    def harm(self, version: Version) -> str:
        """What our entries would do to a version before `OLDEST`, if worse than nothing."""
        return ""

    def objection(self, settings: Json) -> str:
        """Why the harness would ignore this whole hooks file, with the remedy; empty if it would not."""
        return ""

    def switched_off(self, folder: Path, scope: Scope) -> list[str]:
        """The settings that keep anyone's hooks of this scope from running, each with its remedy."""
        return []

    def obstacles(self, folder: Path, source: Source, ours: list[Slot]) -> list[str]:
        """What else keeps the harness from running our handlers in this file, each with its remedy."""
        return []

    @abstractmethod
    def advice(self, project: Path | None) -> list[str]:
        """What the person must know or do before the harness runs the hooks."""

    def self_test(self, folder: Path, calls: int) -> list[Json]:
        """The payloads of a session in `folder` that runs one failing command so many times."""
        names = self.ESSENTIAL
        events: list[Json] = [
            {"hook_event_name": names.start, "source": "startup"},
            {"hook_event_name": names.prompt, "prompt": "Make the failing build pass."},
        ]
        for number in range(calls):
            before, after = self.failing_call(f"call-{number}")
            events += [{"hook_event_name": names.before, **before}, {"hook_event_name": names.after, **after}]
        return [self.common_fields(folder, second) | event for second, event in enumerate(events)]

    @abstractmethod
    def failing_call(self, call_id: str) -> tuple[Json, Json]:
        """The fields of the payloads before and after a `make` that fails."""

    def common_fields(self, folder: Path, second: int) -> Json:
        return {"session_id": "self-test", "cwd": str(folder)}

    def denies(self, reply: Json) -> bool:
        return bool(reply.get("hookSpecificOutput", {}).get("permissionDecision") == "deny")


def hooks_root(folder: Path) -> Path:
    """Where a project's hooks go: the main checkout. In a bare repository, each worktree."""
    checkout = find_checkout(folder)
    main = main_checkout(checkout)
    return main if (main / ".git").exists() else checkout


def timestamp(second: int) -> Json:
    return {"timestamp": f"2030-01-01T00:00:{second:02}Z"}


def read_settings(file: Path) -> Json:
    """Empty if the file is missing or invalid: the harness then gets nothing from it either."""
    try:
        with Draft(file).json() as document:
            return document.get() or {}
    except BreakerError, OSError:
        return {}


def value_at(value: Any, *keys: str) -> Any:
    for key in keys:
        value = value.get(key) if isinstance(value, dict) else None
    return value


def handlers(settings: Json, event: str) -> list[Json]:
    """Everyone's handlers for an event, in a file whose `hooks` hold lists of groups."""
    groups = value_at(settings, "hooks", event)
    lists = [value_at(group, "hooks") for group in groups] if isinstance(groups, list) else []
    return [each for found in lists if isinstance(found, list) for each in found if isinstance(each, dict)]
