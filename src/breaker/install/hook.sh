# init installs this file below a line that sets $breaker_folder. Every hook's command sources it, with its
# path in $1 and the harness in $2. It runs on every tool call, so it uses only shell builtins.
harness=$2 breaker_data=${1%/*} breaker_python=
breaker_code=$breaker_data/$breaker_folder

# The hook always exits 0, so a failure is Python's, and the next hook checks on it.
run_hook() {
    "$breaker_python" -I -S "$breaker_code" "$harness" && return
    true >"$breaker_data/failed"
    return 1
}

read -r breaker_python <"$breaker_data/python"
[ -x "$breaker_python" ] && [ ! -e "$breaker_data/failed" ] ||
    . "$breaker_code/breaker/install/find_python.sh"
PATH=$PATH:/usr/bin:/bin # for `cat`, where a harness passes on no PATH that has it
. "$breaker_code/breaker/dispatch.sh"
exit 0
