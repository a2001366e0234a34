"""Handoffs: Markdown files in `.histori/handoffs/`, written by an agent, the MCP server or breaker."""

import os
import re
import time
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path

from breaker.errors import BreakerError
from breaker.model.hashes import digest
from breaker.model.secrets import scrub
from breaker.store import files
from breaker.store.paths import STATE

FOLDER = "handoffs"
MAX_BYTES = 1 << 20
REQUIRED = ("Goal", "Status", "Next steps")
OPTIONAL = ("Done", "Decisions", "Files", "Open questions", "Gotchas")

_TITLE = rf"[0-9.*_ \t]{{0,12}}({'|'.join(REQUIRED + OPTIONAL)})(?![a-z])[*_: \t]{{0,12}}"
_HEADING = re.compile(rf"(?im)^ {{0,3}}#{{1,6}}{_TITLE}")
_LABEL = re.compile(rf"(?im)^#{{0,6}}{_TITLE}")


@dataclass(kw_only=True)
class Handoff:
    name: str
    """The file's name, with `.md`."""
    at: float
    text: str
    """Scrubbed."""

    @property
    def relative_path(self) -> str:
        return f"{STATE}/{FOLDER}/{self.name}"

    @property
    def digest(self) -> str:
        return digest(self.name, str(self.at))

    def sections(self) -> dict[str, str]:
        """The text under each known heading. Only where headings lack `#` can "Done" on a line be one."""
        _, *parts = _HEADING.split(self.text)
        if len(parts) < 2 * len(REQUIRED):
            _, *parts = _LABEL.split(self.text)
        found: dict[str, str] = {}
        for heading, body in zip(parts[::2], parts[1::2], strict=True):
            found[heading.capitalize()] = found.get(heading.capitalize()) or body.strip()
        return found

    def missing(self) -> list[str]:
        sections = self.sections()
        return [heading for heading in REQUIRED if not sections.get(heading)]


def new_path(project: Path, now: float, session: str = "") -> Path:
    """Where a handoff should go. With a session, the name marks it as that session's."""
    ending = tag(session) if session else os.urandom(4).hex() + ".md"
    return files.prepare(project, FOLDER) / (time.strftime("%Y%m%d-%H%M%S-", time.localtime(now)) + ending)


def tag(session: str) -> str:
    return digest(session)[:8] + ".md"


def save(project: Path, sections: Mapping[str, str | Sequence[str] | None], now: float) -> Handoff:
    """Write a handoff from its sections, by heading. A list becomes bullets."""
    text = "# Handoff\n"
    for heading in REQUIRED + OPTIONAL:
        body = sections.get(heading) or ""
        body = body if isinstance(body, str) else "\n".join(f"- {item}" for item in body if item.strip())
        if body.strip():
            text += f"\n## {heading}\n\n{body.strip()}\n"
        elif heading in REQUIRED:
            raise BreakerError(f"A handoff needs its {heading.lower()}. Give goal, status and next steps.")
    if len(text.encode(errors="replace")) > MAX_BYTES // 2:
        raise BreakerError(f"The handoff is over the limit of {MAX_BYTES // 2:,} bytes. Shorten it.")
    path, text = new_path(project, now), scrub(text)
    files.replace(path, text.encode(errors="replace"))
    return Handoff(name=path.name, at=now, text=text.strip())


def names(project: Path) -> list[str]:
    """Newest first."""
    if not (folder := files.locate(project, FOLDER)).is_dir():
        return []
    entries = [e for e in os.scandir(folder) if e.name.endswith(".md") and e.is_file(follow_symlinks=False)]
    return [
        entry.name for entry in sorted(entries, key=lambda e: (e.stat().st_mtime_ns, e.name), reverse=True)
    ]


def load(project: Path, name: str) -> Handoff | None:
    path = files.locate(project, FOLDER) / name
    if not (data := files.read(path, MAX_BYTES)):
        return None
    try:
        text = b"\n".join(data.splitlines()).decode("utf-8-sig").strip()
    except UnicodeDecodeError:
        raise BreakerError(f"{path} is not UTF-8. Save it as UTF-8.") from None
    return Handoff(name=name, at=path.stat().st_mtime, text=scrub(text))
