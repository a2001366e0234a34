# Takes Python off the path of a healthy call: while a session is calm, its tool hooks run in the background.
# Any doubt leads to the same hook in the foreground. store/calm.py describes the files.
# The launchers source this after install/run_hook.sh.

own=${BREAKER_HOME:-$HOME/.histori}

take_ticket() {
    case $input in *'"session_id"'*'"tool_name"'*) ;; *) return 1 ;; esac
    id=${input#*\"session_id\"}
    id=${id#*\"}
    id=${id%%\"*}
    case $id in '' | *[!A-Za-z0-9_-]*) return 1 ;; esac
    marker=$own/calm/$id
    [ -f "$marker" ] && IFS= read -r config <"$marker" || return 1
    [ "$config" -nt "$marker" ] || [ "$own/config.json" -nt "$marker" ] && return 1
    set -C # so that only one hook can make each ticket
    for ticket in "$marker.1" "$marker.2"; do
        true >"$ticket" && return
    done
    return 1
}

# Copilot CLI asks this of every call, and only the stand-in for a halted one is refused: see copilot/hooks.py.
needs_no_answer() {
    case $input in '{"hookName":"permissionRequest"'*) ;; *) return 1 ;; esac
    case $input in *'# halted by breaker: '*) return 1 ;; esac
}

if [ -d "$own/calm" ]; then
    input=$(cat)
    if needs_no_answer; then
        true
    elif take_ticket; then
        {
            sleep 0.03 # gives the harness a head start for a core. Much longer, and quick calls find no ticket
            export BREAKER_TICKET="$ticket"
            printf %s "$input" | run_hook || rm -f "$marker"
            rm -f "$ticket"
        } </dev/null >/dev/null 2>&1 &
    else
        printf %s "$input" | run_hook
    fi
else
    run_hook
fi
