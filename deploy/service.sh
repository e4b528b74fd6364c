#!/bin/sh
# Written by `pocketdeck service install`, and run by launchd or systemd. It looks for Node at each
# start, because an upgrade removes the one that was there.

cli=__cli__
node_folder=__nodeFolder__
export __environment__
PATH=$PATH:$node_folder

cd "$POCKETDECK_HOME" && mkdir -p logs || exit 1
log=logs/service.log
if [ -f $log ] && [ $(($(wc -c <$log))) -ge __maxLogBytes__ ]; then mv $log $log.1; fi
exec >>$log 2>&1
date '+%Y-%m-%d %H:%M:%S starting'

if [ ! -x "$node_folder/node" ] || [ ! -f "$cli" ]; then
  # A version manager has moved on, and only the login shell knows where to.
  login_path=$("${SHELL:-/bin/sh}" -lic '/usr/bin/env; exit' </dev/null 2>/dev/null | sed -n 's/^PATH=//p')
  PATH=${login_path:+$login_path:}$PATH
  [ -f "$cli" ] || cli=$(command -v pocketdeck)
fi

if [ -z "$cli" ] || ! command -v node >/dev/null; then
  echo 'Node or pocketdeck is no longer installed. Install it, and run `pocketdeck service install`.'
  exit 1
fi
exec node "$cli" up --service
