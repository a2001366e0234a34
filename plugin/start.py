"""Python compiles this file on every run, so all else is in breaker.plugin."""

import gc
import sys

gc.disable()
sys.pycache_prefix = sys.argv[2] + "/bytecode"  # the plugin's folder may be read-only, and Codex hashes it
sys.path.append(__file__.removesuffix("plugin/start.py") + "src")
__import__("breaker.plugin.entry").plugin.entry.main(*sys.argv[1:])
