"""Runs the plugin's own copy of breaker. The arguments are the entry and the plugin's data folder."""

import sys
from pathlib import Path

if __name__ == "__main__":
    entry, data = sys.argv[1:]
    sys.pycache_prefix = f"{data}/bytecode"  # the plugin's folder may be read-only
    sys.path.append(str(Path(__file__).parents[1] / "src"))
    from breaker.plugin.entry import main

    main(entry)
