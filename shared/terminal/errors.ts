import type { ErrorTable } from "../platform/definitions.ts";

export const TERMINAL_ERRORS = {
  dialog_up: { status: 409, message: "A dialog is up, so nothing was sent. Answer it, then send again." },
  prompt_in_use: {
    status: 409,
    message: "Something is typed in the terminal, so nothing was sent.",
  },
  shell_mode: {
    status: 409,
    message: "Claude Code's prompt is in shell mode, so nothing was sent.",
  },
  not_an_agent: { status: 409, message: "No agent is running in this session, so nothing was sent." },
  prompt_left: {
    status: 409,
    message:
      "The text has left the prompt: it was sent or cleared in the terminal. Look there before you send it again.",
  },
  not_at_prompt: {
    status: 409,
    message: "The agent is not at its prompt, so nothing was sent. Look at the terminal.",
  },
  agent_gone: { status: 409, message: "The agent has ended in this pane, so nothing was sent." },
  agent_not_in_front: {
    status: 409,
    message: "The agent is suspended, so nothing was sent. Run `fg` in its terminal, then send again.",
  },
  not_typed: {
    status: 409,
    message: "The text did not show at Claude Code's prompt, so nothing was sent. Look at the terminal.",
  },
  typed_over: {
    status: 409,
    message: "Someone typed in the terminal just then, so nothing was sent. The text is still there.",
  },
  not_confirmed: {
    status: 409,
    message:
      "Not confirmed: the agent gave no sign that it took the text. Look at the terminal, or send again.",
  },
  prompt_refused: { status: 409, message: "The agent refused the prompt." },
  image_unreadable: {
    status: 409,
    message: "The agent could not read a picture, so nothing was sent. Attach it again, or take it out.",
  },
  empty_prompt: { status: 400, message: "The prompt has only spaces, so nothing was sent." },
  would_quit: {
    status: 400,
    message:
      "Claude Code quits on that word alone, so nothing was sent. Add a word, or send `/exit` to quit.",
  },
  too_many_terminals: { status: 429, message: "This device has too many terminals open. Close some." },
  too_many_snippets: { status: 409, message: "There is no room for another snippet. Delete one first." },
} as const satisfies ErrorTable;
