#!/bin/sh
# Written by `pocketdeck shell install`. The shell function `claude` runs this with its arguments.
# It starts Claude Code in a tmux session that shows nothing of tmux, or else as if it were not here.

pocketdeck_cli=__cli__
pocketdeck_tmux=__tmux__
pocketdeck_socket=__socket__

# An exported variable would change with an assignment here, hence the prefix on every name.

wants_tmux() {
  [ -t 0 ] && [ -t 1 ] && [ -t 2 ] && [ -z "$TMUX$POCKETDECK_IGNORE" ] || return 1
  [ -f "$pocketdeck_cli" ] || command -v pocketdeck >/dev/null || return 1
  [ -x "$pocketdeck_tmux" ] || pocketdeck_tmux=$(command -v tmux) || return 1
  command -v claude >/dev/null || return 1
  pocketdeck_word=
  for pocketdeck_argument; do
    case $pocketdeck_argument in
      --) break ;;
      -p | -p[a-z] | -[a-z]p | --print | -h | --help | -v | --version) return 1 ;;
      --bg | --background | --desktop | --tmux | --tmux=*) return 1 ;;
      -*) ;;
      *) pocketdeck_word=${pocketdeck_word:-$pocketdeck_argument} ;;
    esac
  done
  case $pocketdeck_word in
    accept-program | agents | attach | auth | auto-mode | config | daemon | doctor | gateway) return 1 ;;
    import | install | kill | logs | mcp | plugin | plugins | purge | remote-control | respawn) return 1 ;;
    rm | setup-token | stop | ultrareview | update | upgrade) return 1 ;;
  esac
}

# Prints shell code that brings back this environment, folder and arguments. The shell does the quoting.
describe_caller() (
  pocketdeck_count=0 pocketdeck_list=
  for pocketdeck_argument; do
    pocketdeck_count=$((pocketdeck_count + 1))
    export "pocketdeck_$pocketdeck_count=$pocketdeck_argument"
    pocketdeck_list="$pocketdeck_list; set -- \"\$@\" \"\$pocketdeck_$pocketdeck_count\"; unset pocketdeck_$pocketdeck_count"
  done
  unset TERM TMUX TMUX_PANE COLUMNS LINES SHELLOPTS BASHOPTS
  export "pocketdeck_folder=$PWD"
  export -p
  printf 'umask '; umask
  printf 'ulimit -S -n '; ulimit -S -n
  echo "set --$pocketdeck_list"
)

# The pane's program, started with an empty environment. Through the folder $1 it hands back
# Claude Code's exit status and last words, which would vanish with the pane.
pocketdeck_pane='
  pocketdeck_handover=$1 pocketdeck_tmux=$2
  /bin/mv "$1/caller" "$1/taken" || exit
  command . "$1/taken" 2>/dev/null
  /bin/rm "$pocketdeck_handover/taken"
  [ "$pocketdeck_folder" -ef . ] || cd "$pocketdeck_folder" || exit
  unset pocketdeck_folder
  trap : INT QUIT
  claude "$@"
  pocketdeck_status=$?
  cd "$pocketdeck_handover" 2>/dev/null || exit
  "$pocketdeck_tmux" -u capture-pane -p -e -J -S - -t "$TMUX_PANE" >screen
  echo $pocketdeck_status >status'

# Every option of a session is set on this one alone. Those of the whole server are changed only
# from tmux's own defaults, which delay Esc and drop Shift+Enter, focus and copied text.
start_session() {
  pocketdeck_features=extkeys,focus,clipboard,title
  case $COLORTERM in truecolor | 24bit) pocketdeck_features=$pocketdeck_features,RGB ;; esac
  set -- -u -T "$pocketdeck_features"
  pocketdeck_socket=${POCKETDECK_TMUX_SOCKET:-$pocketdeck_socket}
  [ -z "$pocketdeck_socket" ] || set -- "$@" -S "$pocketdeck_socket"
  set -- "$@" start-server \; \
    if -F '#{==:#{escape-time},500}' 'set -s escape-time 10' \; \
    if -F '#{==:#{extended-keys},off}' 'set -s extended-keys on' \; \
    if -F '#{==:#{set-clipboard},external}' 'set -s set-clipboard on' \; \
    set -s focus-events on \;
  # Terminal.app takes no copied text from a program.
  if command -v pbcopy >/dev/null; then set -- "$@" if -F '#{==:#{copy-command},}' 'set -s copy-command pbcopy' \;; fi
  "$pocketdeck_tmux" "$@" \
    bind -T pocketdeck S-Enter send-keys Escape Enter \; \
    bind -T pocketdeck C-z 'suspend-client ; run-shell -b "kill -s TSTP -- -$(($(ps -o pgid= -p #{client_pid})))"' \; \
    bind -T pocketdeck WheelUpPane if -F '#{mouse_any_flag}' 'send-keys -M' 'copy-mode -e' \; \
    bind -T pocketdeck MouseDrag1Pane if -F '#{mouse_any_flag}' 'send-keys -M' 'copy-mode -M' \; \
    new-session -s "claude-$$" -- /bin/sh -c \
      'exec /usr/bin/env -i TERM="$TERM" TMUX="$TMUX" TMUX_PANE="$TMUX_PANE" /bin/sh -c "$@"' \
      sh "$pocketdeck_pane" claude-in-tmux "$pocketdeck_handover" "$pocketdeck_tmux" \; \
    set status off \; set prefix None \; set prefix2 None \; set key-table pocketdeck \; set mouse on \; \
    set set-titles on \; set set-titles-string '#T' \; \
    set destroy-unattached off \; set detach-on-destroy on \; \
    set -w remain-on-exit off \; set -w pane-border-status off \; set -wq allow-passthrough on
}

wants_tmux "$@" && pocketdeck_handover=$(mktemp -d "${0%/*}/start.XXXXXX" 2>/dev/null) || exec claude "$@"
trap 'rm -rf "$pocketdeck_handover"' EXIT
trap 'exit 129' HUP
trap 'exit 130' INT
trap 'exit 143' TERM

# tmux draws on its input's terminal. Its output has only remarks, such as "[exited]".
describe_caller "$@" >"$pocketdeck_handover/caller" && start_session >/dev/null 2>&1

# Only one of this and the pane can take the file, so Claude Code never starts twice.
if mv "$pocketdeck_handover/caller" "$pocketdeck_handover/unused" 2>/dev/null; then
  rm -rf "$pocketdeck_handover"
  echo 'pocketdeck: tmux did not start, so this session runs outside it.' >&2
  exec claude "$@"
fi

if ! read -r pocketdeck_status 2>/dev/null <"$pocketdeck_handover/status"; then
  echo 'The session was ended or detached from elsewhere. `pocketdeck ls` shows whether it goes on.' >&2
  exit 1
fi
pocketdeck_screen=$(cat "$pocketdeck_handover/screen")
[ -z "$pocketdeck_screen" ] || printf '%s\033[m\n' "$pocketdeck_screen"
exit "$pocketdeck_status"
