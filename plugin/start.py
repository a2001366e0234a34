"""Python compiles this file on every run, so all else is in breaker.plugin."""

import gc
import posix
import sys

gc.disable()
if posix.access(sys.argv[2], posix.W_OK):
    sys.pycache_prefix = sys.argv[2] + "/bytecode"  # the plugin's folder may be read-only
else:
    sys.dont_write_bytecode = True
sys.path.append(__file__.removesuffix("plugin/start.py") + "src")
if sys.argv[1] in ("claude", "codex"):
    __import__("breaker.lean.system").lean.system.stand_in_for_os()
__import__("breaker.plugin.entry").plugin.entry.main(*sys.argv[1:])
