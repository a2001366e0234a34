# Sourced by a launcher whose remembered Python is gone or has failed, or that has none. It sets
# $breaker_python and remembers it in $breaker_data, or else tells the person, once a day, and exits.
# $breaker_code is the folder that holds the package, and $harness is whose hook this is.

# From the root folder, so that neither a project's .python-version nor a relative PATH entry has a say.
find_python() (
    [ -z "$ZSH_VERSION" ] || emulate sh
    cd / && IFS=: || exit
    "$breaker_python" -I -S "$breaker_code/breaker/install/interpreter.py" && exit
    for folder in $PATH "$HOME"/.pyenv/versions/3.*/bin "$HOME"/.local/share/uv/python/*/bin; do
        # Apple's python3 is too old, or a stub that opens a dialog.
        [ "$folder" -ef /usr/bin ] && [ -e /usr/bin/xcode-select ] && continue
        for candidate in "$folder"/python3.1[5-9] "$folder"/python3 "$folder"/python; do
            "$candidate" -I -S "$breaker_code/breaker/install/interpreter.py" && exit
        done
    done
    exit 1
)

input=$(cat)
case $harness:$input in
command:* | *'"SessionStart"'* | *'"UserPromptSubmit"'*) person_listens=yes ;;
*) person_listens= ;;
esac
# After a search in vain, tool calls do not pay for another.
[ -e "$breaker_data/warned" ] && [ -z "$person_listens" ] && exit
(umask 077 && mkdir -p "$breaker_data")

if ! breaker_python=$(find_python </dev/null); then
    warning='breaker is off: it found no Python 3.15 or later on PATH. Install one, and it starts by itself.'
    if [ "$harness" = command ]; then
        printf '{"text": "%s", "failed": true}' "$warning"
    elif [ -z "$person_listens" ]; then
        true >"$breaker_data/warned"
    elif [ "$(cat "$breaker_data/warned")" != "$(date +%F)" ]; then
        date +%F >"$breaker_data/warned"
        printf '{"systemMessage": "%s"}' "$warning"
    fi
    exit
fi

printf '%s\n' "$breaker_python" >"$breaker_data/python.$$" && mv -f "$breaker_data/python.$$" "$breaker_data/python"
rm -f "$breaker_data/warned" "$breaker_data/failed"
# The launcher goes on, and needs the input again.
exec <<END
$input
END
