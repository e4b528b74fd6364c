import type { ErrorTable } from "./definitions.ts";

export const CORE_ERRORS = {
  bad_json: { status: 400, message: "The body is not valid JSON. Fix it and send it again." },
  bad_request: { status: 400, message: "The request does not fit this route." },
  too_large: { status: 413, message: "The request is too large. Send less." },
  not_found: { status: 404, message: "There is no such route. Check the method and the path." },
  unpaired: { status: 401, message: "This device is not paired. Run `pocketdeck pair` for a code." },
  role_too_low: {
    status: 403,
    message: "This device's role does not allow that. Pair it again with a higher role.",
  },
  foreign_origin: {
    status: 403,
    message: "The request came from another site. Open pocketdeck at its own address.",
  },
  foreign_host: {
    status: 403,
    message: "pocketdeck does not know this host name. Start it with --public-url.",
  },
  too_many_sockets: { status: 429, message: "This device has too many tabs open. Close some." },
  bad_config: { status: 500, message: "config.json has a mistake. Fix it and start again." },
  disk_full: {
    status: 507,
    message: "The disk is full, so that was not saved. Free some space and try again.",
  },
  database_damaged: {
    status: 500,
    message: "The database is damaged. Start pocketdeck again, and it will set the file aside.",
  },
  database_too_new: { status: 500, message: "The database is from a newer pocketdeck. Upgrade this one." },
  tmux_missing: {
    status: 503,
    message: "tmux was not found. Install it with `brew install tmux` or `apt install tmux`.",
  },
  tmux_too_old: { status: 503, message: "This tmux is too old. Install a newer one." },
  tmux_failed: { status: 502, message: "tmux refused the command." },
  port_taken: { status: 503, message: "The port is taken. Choose another with --port." },
  already_running: { status: 409, message: "pocketdeck is already running on this data folder." },
  server_down: { status: 503, message: "pocketdeck is not running. Start it with `pocketdeck up`." },
  internal: { status: 500, message: "Something went wrong. See logs/server.log in the data folder." },
  folder_blocked: {
    status: 503,
    message: "This project's folder does not respond. Look for a privacy dialog, or a drive that is offline.",
  },
} as const satisfies ErrorTable;
