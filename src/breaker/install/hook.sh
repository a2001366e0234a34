# init installs this file below a line that sets $breaker_folder. Every hook's command sources it, with its
# path in $1 and the harness in $2. It runs on every tool call, so it uses only shell builtins.
harness=$2 breaker_data=${1%/*}
breaker_code=$breaker_data/$breaker_folder
breaker_main=$breaker_code
. "$breaker_code/breaker/install/run_hook.sh"
. "$breaker_code/breaker/dispatch.sh"
exit 0
