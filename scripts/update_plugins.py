"""Write the plugins' hook files and versions from the package. Run it after changing either."""

import json
from pathlib import Path

from breaker import __version__
from breaker.harnesses.presence import setup

REPO = Path(__file__).parents[1]


def command(harness: str, root: str) -> str:
    """Like the command in settings, it does nothing, silently, where the launcher is missing."""
    return (
        f"trap 'exit 0' EXIT; set -- \"${root}\" {harness}; "
        'test -r "$1/plugin/launch.sh" && . "$1/plugin/launch.sh" || cat >/dev/null'
    )


def files() -> dict[Path, str]:
    documents = {}
    for harness, root, extra in (
        ("claude", "CLAUDE_PLUGIN_ROOT", {"modules": ["./mod.js"]}),
        ("codex", "PLUGIN_ROOT", {}),
    ):
        entries = setup(harness).entries(command(harness, root))
        hooks = {event: [entry] for event, entry in entries.items()}
        documents[REPO / "plugin" / f"{harness}-hooks.json"] = extra | {"hooks": hooks}
        manifest = REPO / f".{harness}-plugin" / "plugin.json"
        documents[manifest] = json.loads(manifest.read_text()) | {"version": __version__}
    return {path: json.dumps(document, indent=2) + "\n" for path, document in documents.items()}


if __name__ == "__main__":
    for path, text in files().items():
        path.write_text(text)
