# Sourced by the launchers, which set $harness and define run_hook: the Python hook, from stdin to stdout.
run_hook
