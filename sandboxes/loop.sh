# The command loop. As PID 1 it reaps orphans, and no signal from inside the sandbox can end it.
#
# request: "@bench TOKEN VERB SECONDS MAX_OUTPUT SCRIPT_BYTES INPUT_BYTES\n", the script, the input
# reply:   "TOKEN EXIT OUTPUT_BYTES\n", the output, "TOKEN\n"
#
# descriptors: 3 requests, 4 replies, 5 and 6 the spooled output, 7 the launcher's reports, 8 the go signal
workspace=$1 spool=$2 serial=0 launcher=''
[[ -d $spool && -d $workspace ]] || mkdir -p -m 1777 "$spool" "$workspace"
cd "$workspace" || exit
LC_ALL=C
# The kernel lets through the signals that PID 1 handles, and bash handles these.
fatal=(HUP INT QUIT ILL TRAP ABRT BUS FPE USR1 SEGV USR2 PIPE ALRM TERM XCPU XFSZ VTALRM SYS)
trap '' "${fatal[@]}"
# Off the standard descriptors, where a write to /proc/1/fd/1 would garble a reply.
exec 3<&0 4>&1 </dev/null >/dev/null

# Reports a fresh shell's id and then its exit code. The script is kept out of the shell's
# command line, so that `pkill -f` spares it.
launch() {
  set -m
  trap - "${fatal[@]}"
  echo 1000 2>/dev/null >/proc/self/oom_score_adj
  bash -c "read -u 8 _; exec 8<&-; eval \"\$(<$spool/script)\"" >&5 2>&5 3<&- 4>&- 5>&- 6<&- 7<&- &
  echo $!
  wait $! 2>/dev/null
  echo $?
}

# Starting a shell is most of a short command's cost, so it is done before the request comes.
# With an argument, the shell's input is that many bytes of the request.
stand_by() {
  if [[ $launcher ]]; then
    kill -KILL "$shell" "$launcher" 2>/dev/null
    wait "$launcher" 2>/dev/null
  fi
  # A background job keeps the spool file that it began with.
  local running=(/proc/[0-9]*)
  ((${#running[@]} > 1)) && ((serial++))
  exec 5>>"$spool/output.$serial" 6<"$spool/output.$serial"
  # A new pipe each time, or the last shell could take the signal in the moment before it dies.
  exec 8<> <(:)
  if (($#)); then
    exec 7< <(head -c "$1" <&3 | { launch; cat >/dev/null; })
  else
    exec 7< <(launch)
  fi
  launcher=$! shell=''
  read -r -t 20 -u 7 shell
}

# Ends what the command started, however it detached, and spares earlier background jobs.
kill_newcomers() {
  kill -STOP -1
  kill -KILL "$shell"
  for process in /proc/[0-9]*; do
    [[ " ${before[*]} " == *" $process "* ]] || kill -KILL "${process#/proc/}"
  done
  kill -CONT -1
} 2>/dev/null

run() {
  local deadline=$((SECONDS + ${seconds%.*} + 1))
  if ((input_bytes)); then
    stand_by "$input_bytes"
  elif read -t 0 -u 7 || [[ ! -e $spool/output.$serial ]]; then
    stand_by # A background job killed the waiting shell, or its spool file.
  fi
  local file noise=''
  for file in "$spool"/output.*; do
    [[ -s $file ]] && : >"$file" && [[ $file != *.$serial ]] && noise=1
  done
  # Room of its own, which a background job that writes without end cannot take.
  [[ $noise ]] && fallocate --keep-size --length 1M "$spool/output.$serial" 2>/dev/null
  printf %s "$script" >"$spool/script"
  before=(/proc/[0-9]*)
  echo >&8
  read -r -t "$seconds" -u 7 status
  case $? in
  0) ;;
  1) # The command killed its launcher, and the exit code with it.
    while kill -0 "$shell" 2>/dev/null && ((SECONDS < deadline)); do sleep 0.02; done
    status=137
    kill -0 "$shell" 2>/dev/null && status=timeout
    ;;
  *) status=timeout ;;
  esac
  [[ $status == timeout ]] && kill_newcomers
  # Input that the command left unread must be drained before the next request is read.
  ((input_bytes)) && read -r -t 20 -u 7 _
}

reply() {
  local text size
  # Short text needs no further process. `read` succeeds only at a NUL or at its limit.
  if ! IFS= read -r -d '' -n $((max_output < 65536 ? max_output : 65536)) -u 6 text; then
    printf '%s %s %s\n%s%s\n' "$token" "$status" "${#text}" "$text" "$token"
    return
  fi
  size=$(stat -L -c %s /dev/fd/6)
  printf '%s %s %s\n' "$token" "$status" "$size"
  if ((size <= max_output)); then
    head -c "$size" /dev/fd/6
  else
    head -c $((max_output / 2)) /dev/fd/6
    tail -c $((max_output - max_output / 2)) /dev/fd/6
  fi
  printf '%s\n' "$token"
} >&4

stand_by
while read -r -u 3 mark token verb seconds max_output script_bytes input_bytes; do
  # Input that a killed command left unread is passed over.
  [[ $mark == @bench ]] || continue
  script='' status=0
  ((script_bytes)) && IFS= read -r -N "$script_bytes" -u 3 script
  if [[ $verb == run ]]; then
    run
  else
    kill -KILL -1 2>/dev/null
    find "$spool" -mindepth 1 -delete
  fi
  reply
  stand_by
done
