# Runs the plugin's own src/breaker on a Python 3.15+, which it looks for once and then remembers.
# $1 is the plugin's folder. $2 is the harness whose hook this is, or `mod` or `command` for mod.js.
# Hooks source this file on every tool call, so it uses only shell builtins. It always exits 0: 2 would deny.
trap 'exit 0' EXIT
exec 2>/dev/null
harness=$2 breaker_root=$1 breaker_code=$1/src
breaker_data=${HOME:?}/.local/share/histori-breaker/plugin
breaker_main=$breaker_root/plugin/start.py
. "$breaker_code/breaker/install/run_hook.sh"
case $harness in
mod | command) run_hook ;;
*) . "$breaker_code/breaker/dispatch.sh" ;;
esac
exit 0
