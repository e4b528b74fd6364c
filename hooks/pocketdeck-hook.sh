#!/bin/sh
# Claude Code runs this for each hook event; with "ask", for a permission request.
# It lives in pocketdeck's data folder, prints nothing but an answer, and always exits 0.

exec 2>/dev/null
payload=$(cat)
[ -z "$POCKETDECK_IGNORE" ] && cd "${0%/*}" || exit 0

case $1:$payload in
  ask:*) kind=request ;;
  *'"PreToolUse"'*) kind=call ;;
  *'"PostToolUse"'* | *'"PostToolUseFailure"'*) kind=result ;;
  *'"PostToolBatch"'*) kind=batch ;;
  *) kind=other ;;
esac

# Notes that the server gave no answer, with a byte for each call that no rule has checked.
# A server that is running takes the file away at once.
give_up() {
  if [ $kind = call ]; then printf .; fi >>spool/unanswered
  exit 0
}

# As by Ctrl-Z. Its socket still takes connections.
server_is_suspended() {
  read -r server <spool/server.pid && case $(ps -o stat= -p "$server") in *T*) ;; *) false ;; esac
}

# -q skips ~/.curlrc and must come first. The socket is named relative to the folder because its
# path may hold only 103 bytes. The body is the encoded fields, "&payload&", then the input as it is.
post() {
  exec curl -q --silent --fail --noproxy '*' --unix-socket pocketdeck.sock "$@" \
    --data-urlencode "pid=$CLAUDE_PID" --data-urlencode "entrypoint=$CLAUDE_CODE_ENTRYPOINT" \
    --data-urlencode "tmux=$TMUX" --data-urlencode "pane=$TMUX_PANE" \
    --data-urlencode "project=$CLAUDE_PROJECT_DIR" \
    --data payload --data-binary @- http://localhost/local/hook
}

send() {
  printf %s "$payload" | post "$@"
}

# For when Claude Code stands still meanwhile. A busy server is waited for, and a suspended one is not.
send_unless_suspended() {
  printf %s "$payload" | post "$@" &
  sender=$!
  (
    pause=0.2
    while sleep $pause && kill -0 $sender; do
      server_is_suspended && kill $sender
      pause=1
    done
  ) >/dev/null &
  watcher=$!
  wait $sender
  result=$?
  kill $watcher
  return $result
}

[ -S pocketdeck.sock ] || give_up

if [ $kind != request ]; then
  # Claude Code ends the hook after 5 s.
  if [ $kind = call ]; then seconds=4; else seconds=2; fi
  if [ -e spool/unanswered ]; then
    server_is_suspended && give_up
    # The rules get their full time, unless the server has shown no sign of life for over a minute.
    if [ $kind != call ] || [ -n "$(find spool/server.pid -mmin +1)" ]; then seconds=1; fi
  elif [ $kind = result ] || [ $kind = batch ]; then
    # These come after every call and take no answer. A file costs far less than starting curl.
    printf '%s\n' "$CLAUDE_PID" "$CLAUDE_CODE_ENTRYPOINT" "$TMUX" "$TMUX_PANE" "$payload" '&end' \
      >"spool/$$.$kind" && exit 0
  fi
  send_unless_suspended --max-time $seconds || give_up
  exit 0
fi

id=$$-$(date +%s)

# `patience` is the seconds to go on asking once the server has dropped. A background subagent's dialog and
# an MCP form do not show until this script ends, and a run with no person at it stands still. So none
# of those may wait on a lost server.
patience=5 sending=send_unless_suspended
case $CLAUDE_CODE_ENTRYPOINT:$payload in
  *'"agent_id"'* | *'"mcp_server_name"'*) ;;
  :* | cli:* | claude-vscode:* | claude-desktop:*) patience=600 sending=send ;;
esac

tries_left=0
again=
while :; do
  reply=$($sending --data "ask=$id&again=$again")
  case $? in
    0) printf %s "$reply"; exit 0 ;;
    7) tries_left=$((tries_left - 1)) ;;          # nobody is listening
    18|52|55|56) tries_left=$((patience * 2)) ;;  # the server dropped the connection
    *) exit 0 ;;
  esac
  [ "$tries_left" -gt 0 ] && [ -f "${0##*/}" ] && kill -0 "${CLAUDE_PID:-$PPID}" || exit 0
  again=1
  sleep 0.5
done
