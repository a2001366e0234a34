# Defines run_hook, which runs $breaker_main on the remembered Python, from stdin to stdout.
# The launchers source this on every tool call, so it uses only shell builtins.

# The hook always exits 0, so a failure is Python's, and the next hook checks on it.
run_hook() {
    "$breaker_python" -I -S "$breaker_main" "$harness" "$breaker_data" && return
    true >"$breaker_data/failed"
    return 1
}

breaker_python=
read -r breaker_python <"$breaker_data/python"
[ -x "$breaker_python" ] && [ ! -e "$breaker_data/failed" ] ||
    . "$breaker_code/breaker/install/find_python.sh"
PATH=$PATH:/usr/bin:/bin # for `cat`, where a harness passes on no PATH that has it
