import type { ErrorTable } from "../platform/definitions.ts";

export const INBOX_ERRORS = {
  unknown_item: { status: 404, message: "There is no such item. Open the inbox to see what waits." },
  bad_answer: { status: 400, message: "That answer does not fit this item." },
  already_answered: { status: 409, message: "Another answer came first. Yours was not sent." },
  answered_elsewhere: { status: 409, message: "It was answered in the terminal. Yours was not used." },
  item_gone: { status: 409, message: "This request is gone. Your answer was not used." },
  content_changed: {
    status: 409,
    message: "That is not what waits on your Mac. Your answer was not used. Read the card again.",
  },
  needs_terminal: {
    status: 503,
    message: "This request cannot be reached from here just now. Answer it in the terminal.",
  },
} as const satisfies ErrorTable;
