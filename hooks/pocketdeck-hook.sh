#!/bin/sh
# Claude Code runs this for each hook event; with "ask", for a permission request.
# It lives in pocketdeck's data folder, prints nothing but an answer, and always exits 0.

folder=${0%/*}

# -q skips ~/.curlrc and must come first. The socket is named relative to the folder because its
# path may hold only 103 bytes. The body is the encoded fields, "&payload&", then the input as it is.
send() {
  curl -q --silent --fail --noproxy '*' --unix-socket pocketdeck.sock "$@" \
    --data-urlencode "pid=$CLAUDE_PID" --data-urlencode "entrypoint=$CLAUDE_CODE_ENTRYPOINT" \
    --data-urlencode "tmux=$TMUX" --data-urlencode "pane=$TMUX_PANE" \
    --data payload --data-binary @- http://localhost/local/hook
}

if [ -n "$POCKETDECK_IGNORE" ] || ! cd "$folder" || [ ! -S pocketdeck.sock ]; then
  cat >/dev/null
  exit 0
fi

if [ "$1" != ask ]; then
  send --max-time 2 >/dev/null
  exit 0
fi

payload=$(cat)
id=$$-$(date +%s)

# Seconds to go on asking once the server has dropped. A background subagent shows no dialog until
# this script ends, so it must not be kept waiting on a server that is gone.
case $payload in
  *'"agent_id"'*) patience=5 ;;
  *) patience=600 ;;
esac

tries_left=0
again=
while :; do
  reply=$(printf %s "$payload" | send --data "ask=$id&again=$again")
  case $? in
    0) printf %s "$reply"; exit 0 ;;
    7) tries_left=$((tries_left - 1)) ;;          # nobody is listening
    18|52|55|56) tries_left=$((patience * 2)) ;;  # the server dropped the connection
    *) exit 0 ;;
  esac
  [ "$tries_left" -gt 0 ] && [ -f "$0" ] && kill -0 "${CLAUDE_PID:-$PPID}" || exit 0
  again=1
  sleep 0.5
done 2>/dev/null
