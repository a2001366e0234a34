"""breaker's part of a hooks file, be that entries in the harness's JSON or a script of our own."""

from collections.abc import Collection

from breaker.edit.drafts import Draft
from breaker.harnesses import hook_entries, script_file
from breaker.harnesses.command import for_harness
from breaker.harnesses.presence import setup


def script(harness: str) -> str:
    return setup(harness).script(for_harness(harness))


def add(draft: Draft, harness: str, without: Collection[str]) -> None:
    if setup(harness).PLUGIN:
        script_file.add(draft, script(harness))
    else:
        hook_entries.add(draft, harness, without)


def remove(draft: Draft, harness: str) -> None:
    if setup(harness).PLUGIN:
        script_file.remove(draft)
    else:
        hook_entries.remove(draft, harness)


def is_current(draft: Draft, harness: str, without: Collection[str]) -> bool:
    if setup(harness).PLUGIN:
        return script_file.holds(draft, script(harness))
    with draft.json() as document:
        return hook_entries.are_current(document, harness, without)
