"""Keeping a file out of `git add -A` and `git stash -u`, by a rule that is in no work tree."""

import os
import re
from pathlib import Path

from breaker.edit import levels
from breaker.edit.drafts import Draft

_COMMENT = "# Added by `breaker init`, levels "


def rules_file(file: Path) -> Path | None:
    """The `info/exclude` of the repository that holds `file`, if there is one."""
    if not (root := _root(file)):
        return None
    git = root / ".git"
    if git.is_file():  # a submodule or a worktree
        git = root / os.fsdecode(git.read_bytes()).removeprefix("gitdir:").strip()
    if (common := git / "commondir").is_file():
        git = (git / os.fsdecode(common.read_bytes()).strip()).resolve()
    return git / "info" / "exclude" if git.is_dir() else None


def has(rules: Draft, file: Path) -> bool:
    return bool(_find(rules, file))


def add(rules: Draft, file: Path) -> None:
    if not has(rules, file):
        made = 0 if rules.after is not None else 1 + rules.missing_folders
        # The first line break is ours too, so it does not matter how the file ended.
        rules.after = f"{rules.after or ''}\n{_COMMENT}{made}\n{_pattern(file)}\n"


def remove(rules: Draft, file: Path) -> None:
    if found := _find(rules, file):
        before, after = found.string[: found.start()], found.string[found.end() :]
        between = "\n" if before and after and "\n" not in (before[-1], after[0]) else ""
        rules.after = before + between + after
        levels.prune_file(rules, int(found[1]))


def _find(rules: Draft, file: Path) -> re.Match[str] | None:
    return re.search(rf"\n?{_COMMENT}(\d)\n{re.escape(_pattern(file))}\n", rules.after or "")


def _pattern(file: Path) -> str:
    return "/" + re.sub(r"[\\*?\[]", r"\\\g<0>", file.relative_to(_root(file) or file.anchor).as_posix())


def _root(file: Path) -> Path | None:
    roots = (each for each in file.parents if (each / ".git").is_file() or (each / ".git/HEAD").exists())
    return next(roots, None)
