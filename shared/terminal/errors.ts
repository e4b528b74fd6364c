import type { ErrorTable } from "../core/definitions.ts";

export const TERMINAL_ERRORS = {
  dialog_up: { status: 409, message: "A dialog is up, so nothing was sent. Answer it, then send again." },
  prompt_in_use: {
    status: 409,
    message:
      "Something is already typed at the prompt, so nothing was sent. Send or clear it in the terminal.",
  },
  shell_mode: {
    status: 409,
    message: "Claude Code is in shell mode, so nothing was sent. Leave that in the terminal.",
  },
  not_an_agent: { status: 409, message: "Claude Code is not running in this session, so nothing was sent." },
  prompt_left: {
    status: 409,
    message:
      "The text has left the prompt: it was sent or cleared in the terminal. Look there before you send it again.",
  },
  not_at_prompt: {
    status: 409,
    message: "Claude Code is not at its prompt, so nothing was sent. Look at the terminal.",
  },
  agent_gone: { status: 409, message: "Claude Code has ended in this pane, so nothing was sent." },
  prompt_held: {
    status: 409,
    message: "A dialog came up, so the text waits in the prompt. Answer the dialog, then send again.",
  },
  too_many_terminals: { status: 429, message: "This device has too many terminals open. Close some." },
  too_many_snippets: { status: 409, message: "There is no room for another snippet. Delete one first." },
} as const satisfies ErrorTable;
