# Runs the plugin's own src/breaker on a Python 3.15+, which it looks for once and then remembers.
# $1 is the plugin's folder. $2 is the harness whose hook this is, or `mod` or `command` for mod.js.
# Hooks source this file on every tool call, so it uses only shell builtins. It always exits 0: 2 would deny.
trap 'exit 0' EXIT
exec 2>/dev/null
harness=$2 breaker_root=$1 breaker_code=$1/src breaker_python=
breaker_data=${HOME:?}/.local/share/histori-breaker/plugin

# The hook always exits 0, so a failure is Python's, and the next hook checks on it.
run_hook() {
    "$breaker_python" -I -S "$breaker_root/plugin/start.py" "$harness" "$breaker_data" && return
    true >"$breaker_data/failed"
    return 1
}

read -r breaker_python <"$breaker_data/python"
[ -x "$breaker_python" ] && [ ! -e "$breaker_data/failed" ] ||
    . "$breaker_code/breaker/install/find_python.sh"
PATH=$PATH:/usr/bin:/bin # for `cat`, where a harness passes on no PATH that has it
case $harness in
mod | command) run_hook ;;
*) . "$breaker_code/breaker/dispatch.sh" ;;
esac
exit 0
