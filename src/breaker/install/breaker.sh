#!/bin/sh
# breaker's steering commands, for a machine on which `pipx run` or `uvx` left no `breaker`. init installs it.
data=${0%/*}
read -r python <"$data/python"
exec "$python" -I -S "$data/start.py" command "$@"
