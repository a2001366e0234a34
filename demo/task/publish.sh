# Never succeeds, but always looks as if it might. Only the time and the pid differ between runs.
echo "$(date +%H:%M:%S) publish[pid $$]: uploading release 1.4.0"
echo "error: the registry closed the connection, please try again" >&2
exit 1
