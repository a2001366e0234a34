# Runs the plugin's own src/breaker on a Python 3.11+, which it looks for once and then remembers.
# $1 is the plugin's folder. $2 is the harness whose hook this is, or `mod` or `command` for mod.js.
# Hooks source this file, which saves a second shell. It always exits 0: 2 would deny the call.
trap 'exit 0' EXIT
exec 2>/dev/null
root=$1 entry=$2 data=${HOME:?}/.local/share/histori-breaker/plugin python=

run() {
    "$python" -I -S "$root/plugin/start.py" "$entry" "$data"
}

read -r python <"$data/python"
if [ -x "$python" ]; then
    run
    exit
fi

# From the root folder, so that neither a project's .python-version nor a relative PATH entry has a say.
find_python() (
    cd / && IFS=: || exit
    for folder in $PATH "$HOME"/.pyenv/versions/3.*/bin "$HOME"/.local/share/uv/python/*/bin; do
        for candidate in "$folder"/python3.1[1-9] "$folder"/python3 "$folder"/python; do
            "$candidate" -I -S -c 'import sys; sys.exit(sys.version_info < (3, 11))' >/dev/null &&
                "$candidate" -I -S "$root/plugin/start.py" python "$data" && exit
        done
    done
    exit 1
)

input=$(cat)
case $entry:$input in
command:* | *'"SessionStart"'* | *'"UserPromptSubmit"'*) person_listens=yes ;;
*) person_listens= ;;
esac
# After a search in vain, tool calls do not pay for another.
[ -e "$data/warned" ] && [ -z "$person_listens" ] && exit
(umask 077 && mkdir -p "$data")

if python=$(find_python </dev/null); then
    printf '%s\n' "$python" >"$data/python.$$" && mv -f "$data/python.$$" "$data/python"
    rm -f "$data/warned"
    printf %s "$input" | run
    exit
fi

warning='plugin is off: it found no Python 3.11 or later on PATH. Install one, and it starts by itself.'
if [ "$entry" = command ]; then
    printf '{"text": "The %s", "failed": true}' "$warning"
elif [ -n "$person_listens" ] && [ "$(cat "$data/warned")" != "$(date +%F)" ]; then
    date +%F >"$data/warned"
    printf '{"systemMessage": "The breaker %s"}' "$warning"
fi
