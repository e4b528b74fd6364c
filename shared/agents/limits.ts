/** A tool's result can hold an image or a large file. Past it, the event is dropped. */
export const MAX_HOOK_BYTES = 32 * 1024 * 1024;

/** After a stall, the events that queued up meanwhile are taken to have arrived within this time. */
export const BACKLOG_MS = 3000;

/** How often the server notes that it is up. The time that the rules were off is accurate to this. */
export const HEARTBEAT_MS = 2000;

/** The hook script writes an event to the spool at once. One still unfinished after this is dropped. */
export const UNFINISHED_EVENT_MS = 60_000;

/** A message from Codex's app server can hold a picture or a large diff. Past it, the connection is made anew. */
export const MAX_APP_SERVER_MESSAGE_BYTES = 64 * 1024 * 1024;

/** How long Codex's app server has to answer a call. Past it: 503. */
export const APP_SERVER_CALL_MS = 10_000;

/** How often Codex's app server is asked for a sign of life. It starts no process. */
export const APP_SERVER_PING_EVERY_MS = 2000;

/** Past it, Codex's sessions say that the app server does not answer, and nothing is sent to it. */
export const APP_SERVER_PING_MS = 5000;

/** How often the socket of Codex's app server is looked for, while there is no connection. */
export const APP_SERVER_RETRY_MS = 500;

/** A page waits this long for Codex's list of models or of queued prompts, and then does without. */
export const QUICK_ANSWER_MS = 2000;

/** Each fork of a Codex thread, and each step back in it, adds a file. Older ones than this are not shown. */
export const MAX_ROLLOUT_CHAIN = 64;

/** How often the screen of a Codex that has no thread yet is read, to tell a dialog from a Codex that runs apart. */
export const THREADLESS_LOOK_MS = 4000;

/** A new Codex may have to start its app server. A prompt waits this long for that, and is then refused. */
export const CODEX_START_MS = 12_000;

/** For one command in Codex's sandbox, before its first role runs. Past it, the sandbox counts as broken. */
export const SANDBOX_PROBE_MS = 20_000;
