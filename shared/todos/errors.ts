import type { ErrorTable } from "../platform/definitions.ts";

export const TODO_ERRORS = {
  no_todo_session: {
    status: 400,
    message: "There is no session. Run this inside Claude Code, or name one with --session ID.",
  },
  no_such_todo: { status: 404, message: "There is no such todo. See `pocketdeck todo show`." },
  todos_busy: {
    status: 503,
    message: "Another `pocketdeck todo` is holding the lists, and may be suspended. End it and try again.",
  },
  todos_unwritable: { status: 507, message: "The todos cannot be saved. Check the data folder." },
  reminders_denied: {
    status: 502,
    message:
      "macOS does not let pocketdeck control Reminders. On the Mac, open System Settings, Privacy & Security, Automation, and turn on Reminders under the program that runs pocketdeck: your terminal, or node for the service.",
  },
  reminders_timeout: {
    status: 504,
    message:
      "Reminders did not answer in time. Look on the Mac for a dialog that asks for permission, or quit Reminders and open it again.",
  },
  osascript_missing: {
    status: 503,
    message:
      'osascript was not found: Apple Reminders needs macOS. Set "todos.mirror" in config.json to "caldav" or "off", and start pocketdeck again.',
  },
  caldav_password: {
    status: 502,
    message:
      'The CalDAV server refused the user name or password. Correct "todos.caldav" in config.json, and start pocketdeck again.',
  },
  caldav_unreachable: {
    status: 502,
    message: 'The CalDAV server cannot be reached. Start it, or check "todos.caldav.url" in config.json.',
  },
  mirror_failed: { status: 502, message: "The todos could not be mirrored." },
} as const satisfies ErrorTable;
